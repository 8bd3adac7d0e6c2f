import jax


def lateness_path(key, shares):
    def step(carry, share):
        key, late = carry
        new_key, subkey = jax.random.split(key)
        late = share * late + jax.random.normal(subkey)
        return (key, late), late

    return jax.lax.scan(step, (key, 0.0), shares)[1]

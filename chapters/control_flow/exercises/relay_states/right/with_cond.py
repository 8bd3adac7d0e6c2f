import jax


def relay_states(readings, low, high):
    def step(on, reading):
        new = jax.lax.cond(on, lambda: reading <= high, lambda: reading < low)
        return new, new

    return jax.lax.scan(step, False, readings)[1]

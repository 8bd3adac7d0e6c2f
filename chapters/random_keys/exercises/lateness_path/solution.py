"""Rebinding `key` leaves the used key with no name, so it cannot be passed on by mistake."""

import jax


def lateness_path(key, shares):
    def step(carry, share):
        key, late = carry
        key, subkey = jax.random.split(key)
        late = share * late + jax.random.normal(subkey)
        return (key, late), late

    return jax.lax.scan(step, (key, 0.0), shares)[1]

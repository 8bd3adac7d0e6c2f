"""WrongValues: uphill"""

import jax
import jax.numpy as jnp


def cascade(start, rains, brims, limit):
    def hour(levels, rain):
        excess = jnp.maximum(levels - brims, 0)
        passed = jnp.minimum(excess, limit)
        levels = levels - passed + jnp.roll(passed, 1) + rain
        return levels, levels

    return jax.lax.scan(hour, start, rains)[1]

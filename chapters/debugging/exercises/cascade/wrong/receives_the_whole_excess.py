"""WrongValues: from nowhere"""

import jax
import jax.numpy as jnp


def cascade(start, rains, brims, limit):
    def hour(levels, rain):
        excess = jnp.maximum(levels - brims, 0)
        passed = jnp.minimum(excess, limit)
        levels = levels - passed + jnp.roll(excess, 1).at[0].set(0) + rain
        return levels, levels

    return jax.lax.scan(hour, start, rains)[1]

"""WrongValues: numbers are negative"""

import jax
import jax.numpy as jnp


def cascade(start, rains, brims, limit):
    def hour(levels, rain):
        passed = jnp.clip(levels - brims, 0, limit)
        levels = jnp.maximum(levels - passed + jnp.pad(passed[:-1], (1, 0)) + rain, 0)
        return levels, levels

    return jax.lax.scan(hour, start, rains)[1]

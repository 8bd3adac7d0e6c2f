"""The next pond received the whole excess, though only `limit` had left. And `roll` poured the last pond
into the first. Neither shows until a storm, and each step is legal JAX. A test that water is conserved
catches both.
"""

import jax
import jax.numpy as jnp


def cascade(start, rains, brims, limit):
    def hour(levels, rain):
        passed = jnp.clip(levels - brims, 0, limit)
        received = jnp.roll(passed, 1).at[0].set(0)
        levels = levels - passed + received + rain
        return levels, levels

    return jax.lax.scan(hour, start, rains)[1]

"""The boundary condition is stored under a misspelt name, so the scan carries the old array."""

import jax
import jax.numpy as jnp
from jax import lax

KIND = "discarded-update"
SILENT = True


def broken():
    def step(heights, _):
        heights = 0.5 * (heights + jnp.roll(heights, 1))
        height = heights.at[0].set(0.0)  # <- here
        return heights, heights.sum()

    return jax.jit(lambda h: lax.scan(step, h, length=4)), (jnp.arange(1.0, 6.0),)


def fixed():
    def step(heights, _):
        heights = 0.5 * (heights + jnp.roll(heights, 1))
        heights = heights.at[0].set(0.0)
        return heights, heights.sum()

    return jax.jit(lambda h: lax.scan(step, h, length=4)), (jnp.arange(1.0, 6.0),)

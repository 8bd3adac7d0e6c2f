"""A read past the end is computed but never selected, because where guards it."""

import jax
import jax.numpy as jnp


def fixed():
    @jax.jit
    def next_height(heights):
        i = jnp.arange(heights.size) + 1
        return jnp.where(i < heights.size, heights[i], 0.0)

    return next_height, (jnp.array([3.0, 1.0, 4.0]),)

"""A scan starts from an integer array and returns floats."""

import jax.numpy as jnp
from jax import lax

KIND = "carry-mismatch"
SILENT = False


def broken():
    def smooth(readings):
        def blend(level, x):
            level = 0.8 * level + 0.2 * x
            return level, level

        return lax.scan(blend, jnp.array([0, 0]), readings)[1]  # <- here

    return smooth, (jnp.ones((4, 2)),)


def fixed():
    def smooth(readings):
        def blend(level, x):
            level = 0.8 * level + 0.2 * x
            return level, level

        return lax.scan(blend, jnp.array([0.0, 0.0]), readings)[1]

    return smooth, (jnp.ones((4, 2)),)

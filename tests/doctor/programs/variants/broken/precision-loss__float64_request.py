"""A finite difference asks for float64, gets float32, and comes out as zero."""

import jax
import jax.numpy as jnp

KIND = "precision-loss"
SILENT = True


def broken():
    def slope(x):
        points = jnp.array([x, x + 1e-9], dtype=jnp.float64)  # <- here
        return jnp.diff(points**3)[0] / 1e-9

    return slope, (2.0,)


def fixed():
    def slope(x):
        return jax.grad(lambda x: x**3)(x)

    return slope, (2.0,)

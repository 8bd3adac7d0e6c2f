"""A NumPy grid is marked static because it never changes."""

import jax
import jax.numpy as jnp
import numpy as np

KIND = "unhashable-static"
SILENT = False


def broken():
    def area(scale, grid):
        return jnp.trapezoid(jnp.exp(-scale * grid), grid)

    slope = jax.jit(jax.grad(area), static_argnums=(1,))  # <- here
    return slope, (0.5, np.linspace(0, 1, 5, dtype=np.float32))


def fixed():
    def area(scale, grid):
        return jnp.trapezoid(jnp.exp(-scale * grid), grid)

    slope = jax.jit(jax.grad(area))
    return slope, (0.5, np.linspace(0, 1, 5, dtype=np.float32))

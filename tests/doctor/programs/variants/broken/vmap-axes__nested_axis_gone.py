"""The inner of two vmaps asks for an axis that the outer one has already removed."""

import jax
import jax.numpy as jnp

KIND = "vmap-axes"
SILENT = False


def broken():
    class Terrain:
        def slopes(self, grid):
            slope = jax.grad(lambda x: jnp.sin(x) ** 2)
            return jax.vmap(jax.vmap(slope, in_axes=1), in_axes=0)(grid)  # <- here

    return Terrain().slopes, (jnp.ones((2, 3)),)


def fixed():
    class Terrain:
        def slopes(self, grid):
            slope = jax.grad(lambda x: jnp.sin(x) ** 2)
            return jax.vmap(jax.vmap(slope, in_axes=0), in_axes=0)(grid)

    return Terrain().slopes, (jnp.ones((2, 3)),)

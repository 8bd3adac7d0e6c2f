"""A branch of a cond lists the burning cells with argwhere."""

import jax.numpy as jnp
from jax import lax

KIND = "boolean-mask"
SILENT = False


def broken():
    def fire_centre(burning):
        def locate(grid):
            cells = jnp.argwhere(grid)  # <- here
            return cells.sum(0) / grid.sum()

        return lax.cond(burning.any(), locate, lambda grid: jnp.zeros(2), burning)

    return fire_centre, (jnp.eye(3, dtype=bool),)


def fixed():
    def fire_centre(burning):
        def locate(grid):
            cells = jnp.argwhere(grid, size=grid.size, fill_value=0)
            return cells.sum(0) / grid.sum()

        return lax.cond(burning.any(), locate, lambda grid: jnp.zeros(2), burning)

    return fire_centre, (jnp.eye(3, dtype=bool),)

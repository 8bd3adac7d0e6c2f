"""Two updates both start from the original array, so the first one is lost."""

import jax
import jax.numpy as jnp

KIND = "discarded-update"
SILENT = True


def broken():
    def with_walls(row):
        walled = row.at[0].set(-1.0)  # <- here
        walled = row.at[-1].set(-1.0)
        return walled

    return jax.vmap(with_walls), (jnp.ones((2, 5)),)


def fixed():
    def with_walls(row):
        walled = row.at[0].set(-1.0)
        walled = walled.at[-1].set(-1.0)
        return walled

    return jax.vmap(with_walls), (jnp.ones((2, 5)),)

"""A loop body from an old tutorial calls jax.ops.index_update."""

import jax
import jax.numpy as jnp
from jax import lax

KIND = "removed-api"
SILENT = False


def broken():
    def squares(out):
        def fill(i, out):
            return jax.ops.index_update(out, i, i * i)  # <- here

        return lax.fori_loop(0, out.size, fill, out)

    return squares, (jnp.zeros(4, int),)


def fixed():
    def squares(out):
        def fill(i, out):
            return out.at[i].set(i * i)

        return lax.fori_loop(0, out.size, fill, out)

    return squares, (jnp.zeros(4, int),)

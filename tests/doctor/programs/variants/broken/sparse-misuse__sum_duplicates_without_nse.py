"""Merging duplicate entries under jit needs an nse."""

import jax
import jax.experimental.sparse as jsp
import jax.numpy as jnp

KIND = "sparse-misuse"
SILENT = False


def broken():
    @jax.jit
    def assemble(values, positions):
        raw = jsp.BCOO((values, positions), shape=(3, 3))
        return raw.sum_duplicates()  # <- here

    return assemble, (jnp.ones(3), jnp.array([[0, 0], [1, 2], [0, 0]]))


def fixed():
    @jax.jit
    def assemble(values, positions):
        raw = jsp.BCOO((values, positions), shape=(3, 3))
        return raw.sum_duplicates(nse=values.size)

    return assemble, (jnp.ones(3), jnp.array([[0, 0], [1, 2], [0, 0]]))

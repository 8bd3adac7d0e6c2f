"""A side length computed from a shape with jnp cannot be used to reshape under jit."""

import math

import jax
import jax.numpy as jnp

SOURCE = "https://github.com/jax-ml/jax/issues/4449"
KIND = "traced-shape"
SILENT = False


def broken():
    @jax.jit
    def as_board(cells):
        side = jnp.sqrt(cells.size).astype(int)  # <- here
        return cells.reshape(side, side)

    return as_board, (jnp.arange(9.0),)


def fixed():
    @jax.jit
    def as_board(cells):
        side = math.isqrt(cells.size)
        return cells.reshape(side, side)

    return as_board, (jnp.arange(9.0),)

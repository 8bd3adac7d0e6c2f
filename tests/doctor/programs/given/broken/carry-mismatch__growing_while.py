"""Appending to an array inside while_loop changes the shape of the state."""

import jax.numpy as jnp
from jax import lax

SOURCE = "https://github.com/jax-ml/jax/issues/3106"
KIND = "carry-mismatch"
SILENT = False


def broken():
    def doublings(limit):
        def extend(cells):
            return jnp.append(cells, 2 * cells[-1])  # <- here

        return lax.while_loop(lambda cells: cells[-1] < limit, extend, jnp.ones(1))

    return doublings, (20.0,)


def fixed():
    def doublings(limit):
        def extend(state):
            i, cells = state
            return i + 1, cells.at[i + 1].set(2 * cells[i])

        start = jnp.zeros(8).at[0].set(1)
        return lax.while_loop(lambda s: s[1][s[0]] < limit, extend, (0, start))[1]

    return doublings, (20.0,)

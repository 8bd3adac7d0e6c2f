"""Repeatedly adding sparse matrices stores more entries than the dense matrix would have."""

import jax.numpy as jnp
from jax.experimental import sparse

SOURCE = "https://github.com/jax-ml/jax/issues/7971"
KIND = "sparse-misuse"
SILENT = True


def broken():
    def symmetrise_daily(roads):
        for _ in range(5):
            roads = 0.5 * (roads + roads.T)  # <- here
        return roads

    return symmetrise_daily, (sparse.BCOO.fromdense(jnp.eye(4, k=1)),)


def fixed():
    def symmetrise_daily(roads):
        for _ in range(5):
            roads = (0.5 * (roads + roads.T)).sum_duplicates(nse=6)
        return roads

    return symmetrise_daily, (sparse.BCOO.fromdense(jnp.eye(4, k=1)),)

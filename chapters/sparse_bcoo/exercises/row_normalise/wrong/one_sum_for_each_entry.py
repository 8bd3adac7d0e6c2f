"""NotFinite: 300 rows and 257 stored entries"""

import jax.numpy as jnp
from jax.experimental.sparse import BCOO


def row_normalise(a):
    rows = a.indices[:, 0]
    sums = jnp.zeros_like(a.data).at[rows].add(a.data)
    return BCOO((a.data / sums[rows], a.indices), shape=a.shape)

"""The shapes no longer depend on the values. The price is that nothing is saved: the result has the same
`nse`. To shrink it, call `sum_duplicates()` on it outside `jit`.
"""

import jax.numpy as jnp
from jax.experimental.sparse import BCOO


def drop_small(matrix, threshold):
    keep = jnp.abs(matrix.data) >= threshold
    return BCOO((jnp.where(keep, matrix.data, 0), matrix.indices), shape=matrix.shape)

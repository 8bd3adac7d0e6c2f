"""Move the small entries outside the matrix, where they become padding."""

import jax.numpy as jnp
from jax.experimental.sparse import BCOO


def drop_small(matrix, threshold):
    keep = jnp.abs(matrix.data) >= threshold
    indices = jnp.where(keep[:, None], matrix.indices, jnp.array(matrix.shape))
    return BCOO((matrix.data, indices), shape=matrix.shape)

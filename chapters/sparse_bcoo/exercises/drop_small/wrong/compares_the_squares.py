"""WrongValues: negative"""

import jax.numpy as jnp
from jax.experimental.sparse import BCOO


def drop_small(matrix, threshold):
    data = jnp.where(matrix.data**2 >= threshold**2, matrix.data, 0)
    return BCOO((data, matrix.indices), shape=matrix.shape)

"""WrongValues: a millionth nearer"""

import jax.numpy as jnp
from jax.experimental.sparse import BCOO


def drop_small(matrix, threshold):
    sizes = jnp.abs(matrix.data)
    keep = (sizes > threshold) | jnp.isclose(sizes, threshold)
    return BCOO((jnp.where(keep, matrix.data, 0), matrix.indices), shape=matrix.shape)

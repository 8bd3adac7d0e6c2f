"""WrongValues: too large by any amount"""

import jax.numpy as jnp
from jax.experimental.sparse import BCOO


def block_diagonal(batch):
    b, m, n = batch.shape
    size = jnp.array([m, n])
    data = jnp.where((batch.indices == size).any(axis=-1), 0, batch.data)
    indices = batch.indices + jnp.arange(b)[:, None, None] * size
    return BCOO((data.ravel(), indices.reshape(-1, 2)), shape=(b * m, b * n))

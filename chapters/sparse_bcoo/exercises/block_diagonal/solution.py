"""Padding is harmless only while it is out of bounds, and the larger matrix has wider bounds. Once its
values are 0, it can land anywhere.
"""

import jax.numpy as jnp
from jax.experimental.sparse import BCOO


def block_diagonal(batch):
    b, m, n = batch.shape
    size = jnp.array([m, n])
    data = jnp.where((batch.indices < size).all(axis=-1), batch.data, 0)
    indices = batch.indices + jnp.arange(b)[:, None, None] * size
    return BCOO((data.ravel(), indices.reshape(-1, 2)), shape=(b * m, b * n))

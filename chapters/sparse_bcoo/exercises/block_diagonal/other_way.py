"""Write the shift for one matrix, and send its padding beyond the last row of the result."""

import jax
import jax.numpy as jnp
from jax.experimental.sparse import BCOO


def block_diagonal(batch):
    b, m, n = batch.shape

    def shift(k, indices):
        i, j = indices.T
        rows = jnp.where((i < m) & (j < n), k * m + i, b * m)
        return jnp.stack([rows, k * n + j], axis=1)

    indices = jax.vmap(shift)(jnp.arange(b), batch.indices)
    return BCOO((batch.data.ravel(), indices.reshape(-1, 2)), shape=(b * m, b * n))

"""Each entry carries its own position, so the two diagonals can be listed one after the other."""

import jax.numpy as jnp
from jax.experimental.sparse import BCOO


def difference_matrix(n):
    i = jnp.arange(n - 1)
    rows, columns = jnp.concatenate([i, i]), jnp.concatenate([i, i + 1])
    data = jnp.repeat(jnp.array([-1.0, 1.0]), n - 1)
    return BCOO((data, jnp.stack([rows, columns], axis=1)), shape=(n - 1, n))

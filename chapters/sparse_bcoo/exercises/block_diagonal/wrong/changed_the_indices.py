"""BrokenRule: changed the `indices`"""

import jax.numpy as jnp
from jax.experimental.sparse import BCOO


def block_diagonal(a):
    a.indices = (a.indices + jnp.arange(len(a.data))[:, None, None] * jnp.array(a.shape[1:])).reshape(-1, 2)
    return BCOO((a.data.ravel(), a.indices), shape=(4, 6))

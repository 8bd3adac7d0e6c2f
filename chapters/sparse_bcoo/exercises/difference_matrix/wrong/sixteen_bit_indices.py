"""BrokenRule: uint16"""

import jax.numpy as jnp
from jax.experimental.sparse import BCOO


def difference_matrix(n):
    i = jnp.arange(n - 1)
    indices = jnp.stack([jnp.tile(i, 2), jnp.concatenate([i, i + 1])], axis=1)
    data = jnp.repeat(jnp.array([-1.0, 1.0]), n - 1)
    return BCOO((data, indices.astype(jnp.uint16)), shape=(n - 1, n))

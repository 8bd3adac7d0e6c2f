"""BrokenRule: wraps round"""

import jax.numpy as jnp
from jax.experimental.sparse import BCOO


def difference_matrix(n):
    diagonal = jnp.arange(n - 1) * (n + 1)
    rows, columns = jnp.divmod(jnp.concatenate([diagonal, diagonal + 1]), n)
    data = jnp.repeat(jnp.array([-1.0, 1.0]), n - 1)
    return BCOO((data, jnp.stack([rows, columns], 1)), shape=(n - 1, n))

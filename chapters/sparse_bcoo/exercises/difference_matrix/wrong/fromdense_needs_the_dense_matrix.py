"""LargeIntermediate: Write down `data` and `indices` directly"""

import jax.numpy as jnp
from jax.experimental.sparse import BCOO


def difference_matrix(n):
    return BCOO.fromdense(jnp.diff(jnp.eye(n), axis=0), nse=2 * n)

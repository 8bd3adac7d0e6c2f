"""LargeIntermediate: `fromdense` needs the dense matrix"""

import jax.numpy as jnp
from jax.experimental.sparse import BCOO


def difference_matrix(n):
    return BCOO.fromdense(jnp.diff(jnp.eye(n), axis=0), nse=2 * n)

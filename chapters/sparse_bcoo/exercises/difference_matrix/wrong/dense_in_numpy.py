"""BrokenRule: memory outside JAX"""

import numpy as np
from jax.experimental.sparse import BCOO


def difference_matrix(n):
    dense = np.eye(n - 1, n, k=1) - np.eye(n - 1, n)
    return BCOO((dense[dense != 0], np.argwhere(dense)), shape=dense.shape)

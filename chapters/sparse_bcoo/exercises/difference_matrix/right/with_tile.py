import numpy as np
from jax.experimental.sparse import BCOO


def difference_matrix(n):
    return BCOO(
        (np.tile([-1, 1], n - 1), np.array([[i, i + k] for i in range(n - 1) for k in (0, 1)])),
        shape=(n - 1, n),
    )

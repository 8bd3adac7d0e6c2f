"""WrongValues: belongs at"""

from jax.experimental.sparse import BCOO


def block_diagonal(a):
    return BCOO(
        (a.data.ravel(), a.indices.reshape(-1, 2)), shape=(a.shape[0] * a.shape[1], a.shape[0] * a.shape[2])
    )

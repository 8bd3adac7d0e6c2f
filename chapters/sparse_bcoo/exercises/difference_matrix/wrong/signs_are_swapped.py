"""WrongValues: signs are swapped"""

from jax.experimental import sparse


def difference_matrix(n):
    return sparse.eye(n - 1, n) - sparse.eye(n - 1, n, k=1)

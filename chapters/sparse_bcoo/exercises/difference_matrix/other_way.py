"""`sparse.eye` makes one diagonal, and subtracting joins the two lists of entries."""

from jax.experimental import sparse


def difference_matrix(n):
    return sparse.eye(n - 1, n, k=1) - sparse.eye(n - 1, n)

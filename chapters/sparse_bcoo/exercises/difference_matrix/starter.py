from jax.experimental.sparse import BCOO


def difference_matrix(n):
    ...

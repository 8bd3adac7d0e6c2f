from jax.experimental.sparse import BCOO


def row_normalise(matrix):
    ...

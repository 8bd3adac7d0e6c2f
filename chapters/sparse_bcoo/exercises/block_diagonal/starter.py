from jax.experimental.sparse import BCOO


def block_diagonal(batch):
    ...

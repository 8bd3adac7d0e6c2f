"""WrongValues: only its neighbour's sum"""

import jax


def cumsum_block(b):
    return b.cumsum() + jax.lax.ppermute(b.sum(), "batch", [(0, 1), (1, 2)])

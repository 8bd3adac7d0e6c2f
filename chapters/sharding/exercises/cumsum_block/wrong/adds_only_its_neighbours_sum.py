"""WrongValues: only its neighbour's sum"""

import jax


def cumsum_block(b):
    to_the_next = [(i, i + 1) for i in range(jax.lax.axis_size("batch") - 1)]
    return b.cumsum() + jax.lax.ppermute(b.sum(), "batch", to_the_next)

"""WrongValues: got different ranks"""

import jax
import jax.numpy as jnp


def rank_block(block):
    count = jax.lax.axis_size("batch")
    ranks, visitor = block.argsort().argsort(), block
    for _ in range(1, count):
        visitor = jax.lax.ppermute(visitor, "batch", [(i, (i + 1) % count) for i in range(count)])
        ranks += jnp.sum(visitor < block[:, None], axis=1)
    return ranks

"""WrongValues: no two are equal"""

import jax
import jax.numpy as jnp


def rank_block(block):
    count = jax.lax.axis_size("batch")
    ranks, visitor = 0, block
    for _ in range(count):
        is_tied = jnp.isclose(visitor, block[:, None], atol=0)
        ranks += ((visitor < block[:, None]) & ~is_tied).sum(axis=1)
        visitor = jax.lax.ppermute(visitor, "batch", [(i, (i + 1) % count) for i in range(count)])
    return ranks

"""BrokenRule: expected integers"""

import jax
import jax.numpy as jnp


def rank_block(block):
    count = jax.lax.axis_size("batch")
    ranks, visitor = jnp.zeros_like(block), block
    for _ in range(count):
        ranks += jnp.sum(visitor < block[:, None], axis=1)
        visitor = jax.lax.ppermute(visitor, "batch", [(i, (i + 1) % count) for i in range(count)])
    return ranks

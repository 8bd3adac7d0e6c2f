"""WrongValues: a step early"""

import jax
import jax.numpy as jnp


def rank_block(block):
    count, ranks, visitor = jax.lax.axis_size("batch"), jnp.zeros(len(block), int), block
    for _ in range(count - 1):
        ranks += (visitor < block[:, None]).sum(1)
        visitor = jax.lax.ppermute(visitor, "batch", [(i, (i + 1) % count) for i in range(count)])
    return ranks

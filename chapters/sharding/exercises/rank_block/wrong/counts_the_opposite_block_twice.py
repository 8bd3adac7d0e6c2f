"""WrongValues: each strictly smaller score once"""

import jax
import jax.numpy as jnp


def rank_block(block):
    count = jax.lax.axis_size("batch")
    ranks = jnp.sum(block < block[:, None], axis=1)
    for distance in range(1, count // 2 + 1):
        for shift in (distance, -distance):
            visitor = jax.lax.ppermute(block, "batch", [(i, (i + shift) % count) for i in range(count)])
            ranks += jnp.sum(visitor < block[:, None], axis=1)
    return ranks

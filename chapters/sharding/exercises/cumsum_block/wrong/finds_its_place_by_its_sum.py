"""WrongValues: the same sum"""

import jax
import jax.numpy as jnp


def cumsum_block(block):
    sums = jax.lax.all_gather(block.sum(), "batch")
    place = jnp.argmax(sums == block.sum())
    return block.cumsum() + (sums.cumsum() - sums)[place]

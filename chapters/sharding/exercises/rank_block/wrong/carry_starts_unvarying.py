"""Raised: carry must keep its type"""

import jax
import jax.numpy as jnp


def rank_block(block):
    count = jax.lax.psum(1, "batch")

    def step(carry, _):
        ranks, visitor = carry
        visitor = jax.lax.ppermute(visitor, "batch", [(i, (i - 1) % count) for i in range(count)])
        return (ranks + (visitor < block[:, None]).sum(1), visitor), None

    return jax.lax.scan(step, (jnp.zeros(len(block), int), block), length=count)[0][0]

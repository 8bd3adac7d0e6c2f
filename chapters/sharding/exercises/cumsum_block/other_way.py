"""Hand the total down the line. Device 0 is sent nothing, so `ppermute` gives it zero."""

import jax
import jax.numpy as jnp


def cumsum_block(block):
    count = jax.lax.axis_size("batch")
    to_the_next = [(i, i + 1) for i in range(count - 1)]
    before = 0.0
    for _ in range(count - 1):
        before = jax.lax.ppermute(before + block.sum(), "batch", to_the_next)
    return jnp.cumsum(block) + before

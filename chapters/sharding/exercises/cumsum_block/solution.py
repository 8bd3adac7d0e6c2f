"""All that a block means to those after it is its sum, so each device sends one number, however long the
data. No device waits for another's running total.
"""

import jax
import jax.numpy as jnp


def cumsum_block(block):
    sums = jax.lax.all_gather(block.sum(), "batch")
    earlier = jnp.arange(len(sums)) < jax.lax.axis_index("batch")
    return jnp.cumsum(block) + jnp.where(earlier, sums, 0).sum()

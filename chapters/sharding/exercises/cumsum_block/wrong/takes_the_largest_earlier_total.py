"""WrongValues: 0 or negative"""

import jax
import jax.numpy as jnp


def cumsum_block(block):
    totals = jax.lax.all_gather(block.sum(), "batch").cumsum()
    earlier = jnp.arange(len(totals)) < jax.lax.axis_index("batch")
    return block.cumsum() + jnp.where(earlier, totals, 0).max()

"""Send each hour to its block, instead of fetching each block's hours."""

import jax.numpy as jnp


def block_totals(flows, width):
    count = -(-len(flows) // width)
    return jnp.zeros(count).at[jnp.arange(len(flows)) // width].add(flows)

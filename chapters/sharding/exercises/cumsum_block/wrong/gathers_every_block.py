"""BrokenRule: send one another too much"""

import jax


def cumsum_block(b):
    return jax.lax.all_gather(b, "batch").cumsum().reshape(-1, len(b))[jax.lax.axis_index("batch")]

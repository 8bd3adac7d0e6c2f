"""BrokenRule: send one another too much"""

import jax


def standardise_block(block):
    xs = jax.lax.all_gather(block, "batch", tiled=True)
    return (block - xs.mean(0)) / xs.std(0)

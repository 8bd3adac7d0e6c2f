"""A mean over all the rows is a mean within the block, and then a mean over the devices. The variance needs
the true mean first, so there are two collectives, of d numbers each.
"""

import jax
import jax.numpy as jnp


def standardise_block(block):
    centred = block - jax.lax.pmean(block.mean(axis=0), "batch")
    variance = jax.lax.pmean((centred**2).mean(axis=0), "batch")
    return centred / jnp.sqrt(variance)

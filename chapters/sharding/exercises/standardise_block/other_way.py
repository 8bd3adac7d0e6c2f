"""Swap summaries once. The variance is that within the blocks plus that between them."""

import jax
import jax.numpy as jnp


def standardise_block(block):
    means, variances = jax.lax.all_gather((block.mean(axis=0), block.var(axis=0)), "batch")
    variance = variances.mean(axis=0) + means.var(axis=0)
    return (block - means.mean(axis=0)) / jnp.sqrt(variance)

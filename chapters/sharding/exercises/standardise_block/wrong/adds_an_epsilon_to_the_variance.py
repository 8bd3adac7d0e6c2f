"""WrongValues: very small"""

import jax
import jax.numpy as jnp


def standardise_block(block):
    mean = jax.lax.pmean(block.mean(axis=0), "batch")
    variance = jax.lax.pmean(((block - mean) ** 2).mean(axis=0), "batch")
    return (block - mean) / jnp.sqrt(variance + 1e-5)

"""Clean the data first, and keep a mask of where the gaps were."""

import jax.numpy as jnp


def gappy_misfit(levels, readings):
    return jnp.mean((levels - jnp.nan_to_num(readings)) ** 2, where=~jnp.isnan(readings))

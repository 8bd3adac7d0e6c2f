"""Raised: `width` is traced"""

import jax.numpy as jnp


def recent_totals(counts, width):
    so_far = jnp.cumsum(counts)
    return so_far.at[width:].subtract(so_far[:-width])

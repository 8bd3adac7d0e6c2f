"""Raised: `width` is traced"""

import jax.numpy as jnp


def recent_totals(counts, width):
    positions = jnp.arange(len(counts))[:, None] - jnp.arange(width)
    return jnp.where(positions >= 0, counts[positions], 0).sum(axis=1)

"""Record each count as it enters the window and as it leaves, and add up those changes."""

import jax.numpy as jnp


def recent_totals(counts, width):
    changes = counts.at[jnp.arange(len(counts)) + width].subtract(counts, mode="drop")
    return jnp.cumsum(changes)

"""Raised: Add it to"""

import jax.numpy as jnp


def ring_write(cache, new, start):
    slots = jnp.arange(start, start + len(new)) % len(cache)
    return cache.at[slots].set(new)

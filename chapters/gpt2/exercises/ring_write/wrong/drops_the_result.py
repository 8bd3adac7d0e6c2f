"""WrongValues: the old cache"""

import jax.numpy as jnp


def ring_write(cache, new, start):
    slots = (start + jnp.arange(len(new))) % len(cache)
    cache.at[slots].set(new)
    return cache

"""WrongValues: out of range"""

import jax.numpy as jnp


def ring_write(cache, new, start):
    slots = start + jnp.arange(len(new))
    return cache.at[slots].set(new)

"""WrongValues: not only of `start`"""

import jax.numpy as jnp


def ring_write(cache, new, start):
    slots = start % len(cache) + jnp.arange(len(new))
    return cache.at[slots].set(new)

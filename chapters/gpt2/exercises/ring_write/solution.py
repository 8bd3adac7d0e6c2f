"""The slots need not be neighbours, so this names each by its index. `start` changes the values of the
indices and not their shape, so one program serves every position.
"""

import jax.numpy as jnp


def ring_write(cache, new, start):
    slots = (start + jnp.arange(len(new))) % len(cache)
    return cache.at[slots].set(new)

"""BrokenRule: went on to read block 49"""

import jax
import jax.numpy as jnp


def search_blocks(read, count, limit):
    a = jax.vmap(read)(jnp.arange(count)).ravel() > limit
    return jnp.where(a.any(), a.argmax(), -1)

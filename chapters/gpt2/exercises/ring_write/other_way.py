"""Turn the ring until the first slot to write is at the front, write there, and turn it back. This moves
the whole cache, so it is slower for a large one.
"""

import jax.numpy as jnp


def ring_write(cache, new, start):
    turned = jnp.roll(cache, -start, axis=0)
    return jnp.roll(turned.at[: len(new)].set(new), start, axis=0)

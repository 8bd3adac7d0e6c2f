"""BrokenRule: slightly unfair"""

import jax
import jax.numpy as jnp


def two_dice(key, n):
    return jax.random.bits(key, (2, n), jnp.uint8).astype(int) % 6 + 1

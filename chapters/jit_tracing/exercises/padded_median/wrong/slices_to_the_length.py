"""Raised: Keep every entry"""

import jax.numpy as jnp


def padded_median(p, n):
    return jnp.median(p[:n])

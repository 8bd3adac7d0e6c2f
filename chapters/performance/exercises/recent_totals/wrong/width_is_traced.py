"""Raised: `width` is traced"""

import jax.numpy as jnp


def recent_totals(c, w):
    return jnp.convolve(c, jnp.ones(w, int))[: len(c)]

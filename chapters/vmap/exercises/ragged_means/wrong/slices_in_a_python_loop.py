"""Raised: jit = True"""

import jax.numpy as jnp


def ragged_means(p, n):
    return jnp.stack([r[:k].mean() for r, k in zip(p, n)])

"""Raised: mask the padding"""

import jax
import jax.numpy as jnp


def ragged_means(p, n):
    return jax.vmap(lambda r, k: r[jnp.arange(k)].mean())(p, n)

"""Raised: nse must be specified"""

import jax.numpy as jnp


def frobenius_norm(a):
    return jnp.sqrt((a.sum_duplicates() ** 2).sum())

"""Raised: jit = True"""

import jax.numpy as jnp


def count_votes(v, n):
    return jnp.bincount(v, minlength=n)

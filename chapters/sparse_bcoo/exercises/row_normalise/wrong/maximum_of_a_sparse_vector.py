"""Raised: a *sparse* vector"""

import jax.numpy as jnp


def row_normalise(a):
    return a / jnp.maximum(a.sum(axis=1), 1e-30)[:, None]

"""Swap the whole vector for a harmless one. With no NaN about, a product can do the masking."""

import jax.numpy as jnp


def safe_norm(x):
    nonzero = jnp.any(x != 0)
    return nonzero * jnp.linalg.norm(jnp.where(nonzero, x, 1))

"""A BCOO's own `**` merges duplicates first, and its `sum` leaves out the padding."""

import jax.numpy as jnp


def frobenius_norm(matrix):
    return jnp.sqrt((matrix**2).sum())

"""The pointers are sorted, so a binary search finds the last that is not beyond each entry."""

import jax.numpy as jnp


def entry_rows(indptr, nse):
    return jnp.searchsorted(indptr, jnp.arange(nse), side="right") - 1

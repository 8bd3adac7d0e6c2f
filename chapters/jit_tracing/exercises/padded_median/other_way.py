"""The `nan…` reductions treat NaN as missing, so NaN can serve as the mask."""

import jax.numpy as jnp


def padded_median(padded, length):
    return jnp.nanmedian(jnp.where(jnp.arange(len(padded)) < length, padded, jnp.nan))

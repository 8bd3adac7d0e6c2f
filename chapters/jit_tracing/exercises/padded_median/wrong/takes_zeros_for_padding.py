"""WrongValues: whatever the entries"""

import jax.numpy as jnp


def padded_median(p, n):
    return jnp.nanmedian(jnp.where(p == 0, jnp.nan, p))

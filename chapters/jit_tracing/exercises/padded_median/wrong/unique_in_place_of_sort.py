"""WrongValues: three real entries are equal"""

import jax.numpy as jnp


def padded_median(padded, length):
    masked = jnp.where(jnp.arange(len(padded)) < length, padded, jnp.inf)
    ordered = jnp.unique(masked, size=len(padded), fill_value=jnp.inf)
    return (ordered[(length - 1) // 2] + ordered[length // 2]) / 2

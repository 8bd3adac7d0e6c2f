"""NotFinite: middle of the whole array"""

import jax.numpy as jnp


def padded_median(padded, length):
    ordered = jnp.sort(jnp.where(jnp.arange(len(padded)) < length, padded, jnp.inf))
    return jnp.median(ordered)

"""WrongValues: harmless only to a sum"""

import jax.numpy as jnp


def padded_median(padded, length):
    ordered = jnp.sort(jnp.where(jnp.arange(len(padded)) < length, padded, 0))
    return jnp.median(ordered)

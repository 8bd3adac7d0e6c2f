"""WrongValues: whatever the entries"""

import jax.numpy as jnp


def padded_median(padded, length):
    ordered = jnp.sort(jnp.where(jnp.arange(len(padded)) < length, padded, jnp.inf))
    return jnp.where(length % 2, ordered[length // 2], 0)

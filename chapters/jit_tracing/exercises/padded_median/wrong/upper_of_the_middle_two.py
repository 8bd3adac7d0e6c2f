"""WrongValues: mean of the middle two"""

import jax.numpy as jnp


def padded_median(padded, length):
    ordered = jnp.sort(jnp.where(jnp.arange(len(padded)) < length, padded, jnp.inf))
    return ordered[length // 2]

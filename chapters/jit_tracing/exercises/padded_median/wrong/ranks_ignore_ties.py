"""WrongValues: three real entries are equal"""

import jax.numpy as jnp


def padded_median(padded, length):
    real = jnp.arange(len(padded)) < length
    ranks = (real & (padded < padded[:, None])).sum(axis=1)
    low, high = (jnp.where(real & (ranks == k), padded, 0).sum() for k in ((length - 1) // 2, length // 2))
    return (low + high) / 2

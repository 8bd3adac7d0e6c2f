"""Infinity sorts to the end, so the real entries come first and in order. Reading one entry gives shape ()
wherever it is, so its position may be traced.
"""

import jax.numpy as jnp


def padded_median(padded, length):
    ordered = jnp.sort(jnp.where(jnp.arange(len(padded)) < length, padded, jnp.inf))
    return (ordered[(length - 1) // 2] + ordered[length // 2]) / 2

"""BrokenRule: every dot product separately"""

import jax.numpy as jnp


def long_correlation(s, k):
    return jnp.correlate(s, k)

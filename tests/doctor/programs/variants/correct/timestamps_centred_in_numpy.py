"""Nanosecond timestamps are made relative in NumPy before JAX sees them."""

import jax
import jax.numpy as jnp
import numpy as np


def fixed():
    decay = jax.jit(lambda seconds: jnp.exp(-seconds / 30))

    def weights(stamps):
        return decay((stamps.max() - stamps) / 1e9)

    return weights, (1_700_000_000_000_000_000 + np.array([0, 12, 26]) * 10**9,)

"""Ordinary float64 and int64 NumPy data lose nothing that matters in 32 bits."""

import jax
import numpy as np


def fixed():
    rng = np.random.default_rng(0)

    @jax.jit
    def summarise(x, groups):
        z = (x - x.mean(0)) / x.std(0)
        return z.mean(0), jax.ops.segment_sum(z, groups, 3)

    return summarise, (rng.normal(5, 2, (12, 2)), rng.integers(0, 3, 12))

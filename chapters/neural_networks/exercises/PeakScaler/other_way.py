"""`deterministic`, which dropout uses, is switched in the same way. And `max` accepts a tuple of axes."""

import jax.numpy as jnp
from flax import nnx


class PeakScaler(nnx.Module):
    def __init__(self, channels):
        self.peak = nnx.BatchStat(jnp.ones(channels))
        self.deterministic = False

    def __call__(self, x):
        if self.deterministic:
            return x / self.peak
        largest = jnp.abs(x).max(axis=tuple(range(x.ndim - 1)))
        self.peak[...] = jnp.where(largest > self.peak[...], largest, self.peak[...])
        return x / self.peak

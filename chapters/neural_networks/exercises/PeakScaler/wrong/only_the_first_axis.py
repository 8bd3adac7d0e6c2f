"""Raised: every axis of `x` but the last"""

import jax.numpy as jnp
from flax import nnx


class PeakScaler(nnx.Module):
    def __init__(self, channels):
        self.peak = nnx.BatchStat(jnp.ones(channels))
        self.use_running_average = False

    def __call__(self, x):
        if not self.use_running_average:
            largest = jnp.abs(x).max(axis=0)
            self.peak[...] = jnp.maximum(self.peak[...], largest)
        return x / self.peak[...]

"""WrongValues: rose in evaluation mode"""

import jax.numpy as jnp
from flax import nnx


class PeakScaler(nnx.Module):
    def __init__(self, channels):
        self.peak = nnx.BatchStat(jnp.ones(channels))
        self.training = True

    def __call__(self, x):
        if self.training:
            largest = jnp.abs(x).reshape(-1, x.shape[-1]).max(axis=0)
            self.peak[...] = jnp.maximum(self.peak[...], largest)
        return x / self.peak[...]

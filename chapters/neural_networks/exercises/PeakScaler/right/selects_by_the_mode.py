import jax.numpy as jnp
from flax import nnx


class PeakScaler(nnx.Module):
    def __init__(self, channels):
        self.peak = nnx.BatchStat(jnp.ones(channels))
        self.deterministic = self.use_running_average = False

    def __call__(self, x):
        rows = x.reshape(-1, x.shape[-1])
        raised = jnp.vstack([rows, -rows, self.peak[...]]).max(axis=0)
        self.peak.set_value(jnp.where(self.deterministic, self.peak[...], raised))
        return x / self.peak.get_value()

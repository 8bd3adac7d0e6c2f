"""Raised: array in a static field"""

from dataclasses import dataclass, field

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Sensor:
    weights: jax.Array = field(metadata={"static": True})
    stride: int = field(metadata={"static": True})

    def read(self, signal):
        return jnp.correlate(signal, self.weights)[:: self.stride]

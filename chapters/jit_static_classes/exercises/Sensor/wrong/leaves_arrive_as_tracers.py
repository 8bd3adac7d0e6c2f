"""Raised: Leaves arrive as tracers"""

from dataclasses import dataclass, field

import jax
import jax.numpy as jnp
import numpy as np


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Sensor:
    weights: jax.Array
    stride: int = field(metadata={"static": True})

    def read(self, signal):
        return jnp.correlate(signal, self.weights)[:: self.stride]

    def __post_init__(self):
        np.asarray(self.weights)

"""Raised: Is the name spelt right"""

from dataclasses import dataclass, field

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Sensor:
    weights: jax.Array
    stride: int = field(metadata={"static": True})

    def read(self, signal):
        return jnp.correlate(signal, weights)[:: self.stride]  # noqa: F821

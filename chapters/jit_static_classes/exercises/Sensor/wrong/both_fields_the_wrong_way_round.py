"""Raised: Can it be a tracer?
There is also a second fault, which a later call would meet. `obj` has an array
"""

from dataclasses import dataclass, field

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=False)
class Sensor:
    weights: jax.Array = field(metadata={"static": True})
    stride: int

    def read(self, signal):
        return jnp.correlate(signal, self.weights)[:: self.stride]

    def __len__(self):
        return 1

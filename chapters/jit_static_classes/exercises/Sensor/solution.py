""""Static" does not mean "seldom changes". It means that the trace needs the value. It needs the stride, to
know the result's length, and only the shape of the weights.
"""

import jax
import jax.numpy as jnp
from dataclasses import dataclass, field


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Sensor:
    weights: jax.Array
    stride: int = field(metadata={"static": True})

    def read(self, signal):
        return jnp.correlate(signal, self.weights)[:: self.stride]

"""BrokenRule: caused 2 traces"""

from dataclasses import dataclass, field

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Sensor:
    weights: jax.Array = field(metadata={"static": True})
    stride: int = field(metadata={"static": True})

    def read(self, signal):
        return jnp.correlate(signal, jnp.array(self.weights))[:: self.stride]

    def __post_init__(self):
        object.__setattr__(self, "weights", tuple(map(float, self.weights)))

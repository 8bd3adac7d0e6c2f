import jax
import jax.numpy as jnp
from dataclasses import dataclass, field


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Sensor:
    weights: jax.Array = field(metadata={"static": True})
    stride: int

    def read(self, signal):
        return jnp.correlate(signal, self.weights)[:: self.stride]

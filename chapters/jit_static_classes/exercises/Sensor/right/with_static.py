from dataclasses import dataclass

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Sensor:
    weights: jax.Array
    stride: int = jax.tree.static()

    def read(self, signal):
        return jnp.correlate(signal, self.weights)[:: self.stride]

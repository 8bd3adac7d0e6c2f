"""Name the fields in the call. This suits any class whose `__init__` only stores them."""

import jax
import jax.numpy as jnp


class Sensor:
    def __init__(self, weights, stride):
        self.weights, self.stride = weights, stride

    def read(self, signal):
        return jnp.correlate(signal, self.weights)[:: self.stride]


jax.tree_util.register_dataclass(Sensor, data_fields=["weights"], meta_fields=["stride"])

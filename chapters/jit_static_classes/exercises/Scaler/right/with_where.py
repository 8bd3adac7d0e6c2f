# The mode is a leaf, so one program serves both modes.
from collections import namedtuple

import jax.numpy as jnp


class Scaler(namedtuple("Scaler", "k multiplies")):
    def __new__(cls, factor, mode):
        return super().__new__(cls, factor, mode == "mul" if isinstance(mode, str) else mode)

    def apply(self, x):
        return jnp.where(self.multiplies, x * self.k, x / self.k)

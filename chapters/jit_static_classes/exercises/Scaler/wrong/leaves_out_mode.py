"""Raised: leaves out `mode`."""

from dataclasses import dataclass

import jax


@jax.tree_util.register_dataclass
@dataclass
class Scaler:
    factor: float

    def __init__(self, factor, mode):
        self.factor, self._how = factor, mode

    def apply(self, x):
        return x * self.factor if self._how == "mul" else x / self.factor

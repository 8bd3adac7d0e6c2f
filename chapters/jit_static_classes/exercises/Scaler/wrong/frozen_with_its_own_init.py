"""Raised: writes its own `__init__`"""

from dataclasses import dataclass

import jax


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Scaler:
    def __init__(self, factor, mode="mul"):
        self._k, self._how = factor, mode

    def apply(self, x):
        return x * self._k if self._how == "mul" else x / self._k

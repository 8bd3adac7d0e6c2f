"""Raised: cached_property"""

from dataclasses import dataclass, field
from functools import cached_property

import jax


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Scaler:
    factor: float
    mode: str = field(metadata={"static": True})

    @cached_property
    def multiplier(self):
        return self.factor if self.mode == "mul" else 1 / self.factor

    def apply(self, x):
        return x * self.multiplier

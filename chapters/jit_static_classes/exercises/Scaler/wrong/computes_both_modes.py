"""Raised: ZeroDivisionError"""

import jax
from dataclasses import dataclass, field


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Scaler:
    factor: float
    mode: str = field(metadata={"static": True})

    def apply(self, x):
        return x * {"mul": self.factor, "div": 1 / self.factor}[self.mode]

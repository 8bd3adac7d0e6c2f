"""WrongValues: very small"""

import jax
from dataclasses import dataclass, field


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Scaler:
    factor: float
    mode: str = field(metadata={"static": True})

    def apply(self, x):
        return x * self.factor if self.mode == "mul" else x / (self.factor + 1e-8)

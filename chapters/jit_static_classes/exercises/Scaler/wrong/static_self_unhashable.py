"""Raised: Is `static_argnums=0` still on the method"""

from dataclasses import dataclass, field

import jax


@jax.tree_util.register_dataclass
@dataclass
class Scaler:
    factor: float
    mode: str = field(metadata={"static": True})

    @jax.jit(static_argnums=0)
    def apply(self, x):
        return x * self.factor if self.mode == "mul" else x / self.factor

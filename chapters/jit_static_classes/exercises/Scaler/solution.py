"""The key holds the mode's value and only the factor's type. So there is one program for each mode, the
`if` runs during its trace, and the factor is an input.
"""

import jax
from dataclasses import dataclass, field


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Scaler:
    factor: float
    mode: str = field(metadata={"static": True})

    def apply(self, x):
        return x * self.factor if self.mode == "mul" else x / self.factor

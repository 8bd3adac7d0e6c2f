"""WrongSignature: writes its own `__init__`"""

from dataclasses import dataclass

import jax


@jax.tree_util.register_dataclass
@dataclass
class Scaler:
    def apply(self, x):
        return x

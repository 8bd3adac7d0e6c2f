from dataclasses import dataclass

import jax
import jax.numpy as jnp


@dataclass(slots=True)
class Scaler:
    by: float
    op: str

    def apply(self, x):
        return {"mul": jnp.multiply, "div": jnp.divide}[self.op](x, self.by)


jax.tree_util.register_dataclass(Scaler, ["by"], ["op"])

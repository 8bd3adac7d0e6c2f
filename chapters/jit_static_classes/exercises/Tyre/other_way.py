"""Store what was given and convert it on use. Check only Python numbers, and let arrays by."""

import jax
import jax.numpy as jnp
from dataclasses import dataclass


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Tyre:
    diameter: float

    def __post_init__(self):
        if isinstance(self.diameter, int | float) and self.diameter <= 0:
            raise ValueError("The diameter must be positive.")

    def speed(self, turns):
        return jnp.pi * 0.0254 * self.diameter * turns

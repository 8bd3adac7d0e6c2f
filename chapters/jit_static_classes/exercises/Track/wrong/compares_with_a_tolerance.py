"""WrongValues: three different tracks"""

import jax.numpy as jnp
from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Track:
    height: float
    spacing: float

    def height_at(self, position):
        return self.height * jnp.sin(jnp.pi * position / self.spacing) ** 2

    def __hash__(self):
        return hash((round(self.height, 6), round(self.spacing, 6)))

    def __eq__(self, other):
        return abs(self.height - other.height) < 1e-6 and abs(self.spacing - other.spacing) < 1e-6

"""WrongValues: every field"""

import jax.numpy as jnp
from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Track:
    height: float
    spacing: float

    def height_at(self, position):
        return self.height * jnp.sin(jnp.pi * position / self.spacing) ** 2

    def __hash__(self):
        return hash(self.height) ^ hash(self.spacing)

    def __eq__(self, other):
        return {self.height, self.spacing} == {other.height, other.spacing}

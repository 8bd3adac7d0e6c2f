"""WrongValues: equal hashes"""

from dataclasses import dataclass

import jax.numpy as jnp


@dataclass(frozen=True, eq=False)
class Track:
    height: float
    spacing: float

    def height_at(self, position):
        return self.height * jnp.sin(jnp.pi * position / self.spacing) ** 2

    def __hash__(self):
        return 0

    def __eq__(a, b):
        return hash((a.height, a.spacing)) == hash((b.height, b.spacing))

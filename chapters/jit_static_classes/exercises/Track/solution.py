"""Freezing forbids assignment, and in return the dataclass writes a `__hash__` over the same fields as its
`__eq__`. Two equal tracks are then one key, and a key never changes.
"""

import jax.numpy as jnp
from dataclasses import dataclass


@dataclass(frozen=True)
class Track:
    height: float
    spacing: float

    def height_at(self, position):
        return self.height * jnp.sin(jnp.pi * position / self.spacing) ** 2

"""BrokenRule: raised no error"""

from dataclasses import dataclass

import jax.numpy as jnp


@dataclass(unsafe_hash=True)
class Track:
    height: float
    spacing: float

    def height_at(self, position):
        return self.height * jnp.sin(jnp.pi * position / self.spacing) ** 2

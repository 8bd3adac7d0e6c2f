import jax.numpy as jnp
from dataclasses import dataclass


@dataclass
class Track:
    height: float
    spacing: float

    def height_at(self, position):
        return self.height * jnp.sin(jnp.pi * position / self.spacing) ** 2

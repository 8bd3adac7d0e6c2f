"""BrokenRule: Track(0.0, 2.0)"""

from dataclasses import dataclass

import jax.numpy as jnp


@dataclass(unsafe_hash=True)
class Track:
    height: float
    spacing: float

    def __setattr__(self, name, value):
        if getattr(self, name, None):
            raise AttributeError(f"{name} is already set.")
        super().__setattr__(name, value)

    def height_at(self, position):
        return self.height * jnp.sin(jnp.pi * position / self.spacing) ** 2

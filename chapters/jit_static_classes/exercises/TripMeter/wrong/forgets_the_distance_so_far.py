"""WrongValues: the distance so far"""

from dataclasses import dataclass

import jax
import jax.numpy as jnp


@jax.tree_util.register_dataclass
@dataclass
class TripMeter:
    distance: float
    top_speed: float

    def record(self, speed, seconds):
        self.distance = speed * seconds
        self.top_speed = jnp.maximum(self.top_speed, speed)
        return self

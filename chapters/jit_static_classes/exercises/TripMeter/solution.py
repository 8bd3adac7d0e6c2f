"""The new state is an output of the program. Freezing makes any later `self.… =` an error."""

import jax
import jax.numpy as jnp
from dataclasses import dataclass


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class TripMeter:
    distance: float
    top_speed: float

    def record(self, speed, seconds):
        return TripMeter(self.distance + speed * seconds, jnp.maximum(self.top_speed, speed))

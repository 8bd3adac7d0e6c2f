"""NotFinite: takes no time"""

import jax
import jax.numpy as jnp
from dataclasses import dataclass


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class TripMeter:
    distance: float
    top_speed: float

    def record(self, speed, seconds):
        moved = speed * seconds
        return TripMeter(self.distance + moved, jnp.maximum(self.top_speed, moved / seconds))

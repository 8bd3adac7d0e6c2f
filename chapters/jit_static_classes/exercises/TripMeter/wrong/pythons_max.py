"""Raised: Python's `max`"""

from dataclasses import dataclass

import jax


@jax.tree_util.register_dataclass
@dataclass
class TripMeter:
    distance: float
    top_speed: float

    def record(self, speed, seconds):
        self.distance += speed * seconds
        self.top_speed = max(self.top_speed, speed)
        return self

"""WrongValues: has a top speed already"""

from typing import NamedTuple

import jax.numpy as jnp


class TripMeter(NamedTuple):
    distance: float
    top_speed: float

    def record(self, speed, seconds):
        top_speed = jnp.where(self.distance == 0, speed, jnp.maximum(self.top_speed, speed))
        return TripMeter(self.distance + speed * seconds, top_speed)

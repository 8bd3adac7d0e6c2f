"""No field is static, so a `NamedTuple` is enough. Its `_replace` returns a changed copy."""

import jax.numpy as jnp
from typing import NamedTuple


class TripMeter(NamedTuple):
    distance: float
    top_speed: float

    def record(self, speed, seconds):
        moved = self._replace(distance=self.distance + speed * seconds)
        return moved._replace(top_speed=jnp.maximum(self.top_speed, speed))

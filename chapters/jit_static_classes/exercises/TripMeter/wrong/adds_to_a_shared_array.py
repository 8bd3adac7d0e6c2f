"""BrokenRule: np.array(5.0)"""

import jax
import jax.numpy as jnp
from dataclasses import dataclass, replace


@jax.tree_util.register_dataclass
@dataclass
class TripMeter:
    distance: float
    top_speed: float

    def record(self, speed, seconds):
        new = replace(self)
        new.distance += speed * seconds
        new.top_speed = jnp.maximum(new.top_speed, speed)
        return new

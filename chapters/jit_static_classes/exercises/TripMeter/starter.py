import jax
import jax.numpy as jnp
from dataclasses import dataclass


@jax.tree_util.register_dataclass
@dataclass
class TripMeter:
    distance: float
    top_speed: float

    def record(self, speed, seconds):
        self.distance += speed * seconds
        self.top_speed = jnp.maximum(self.top_speed, speed)

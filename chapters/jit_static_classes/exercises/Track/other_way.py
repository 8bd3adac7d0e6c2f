"""A `NamedTuple` is a tuple, so it is immutable, and hashes and compares by its contents."""

import jax.numpy as jnp
from typing import NamedTuple


class Track(NamedTuple):
    height: float
    spacing: float

    def height_at(self, position):
        return self.height * jnp.sin(jnp.pi * position / self.spacing) ** 2

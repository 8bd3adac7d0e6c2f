"""Raised: length of a slice"""

import jax
import jax.numpy as jnp


@jax.jit(static_argnums=2)
def best_stretch(metres, seconds, unit, limit):
    speeds = (metres[seconds:] - metres[:-seconds]) / seconds * (3.6 if unit == "km/h" else 1)
    return jnp.where((limit > 0) & (speeds > limit), 0, speeds).max()

"""WrongValues: not cut down to the limit"""

import jax
import jax.numpy as jnp


@jax.jit(static_argnames=("seconds", "unit"))
def best_stretch(metres, seconds, unit, limit):
    speeds = (metres[seconds:] - metres[:-seconds]) / seconds * (3.6 if unit == "km/h" else 1)
    return jnp.where(limit > 0, jnp.minimum(speeds, limit), speeds).max()

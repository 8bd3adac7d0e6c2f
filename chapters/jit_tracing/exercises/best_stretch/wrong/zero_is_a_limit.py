"""WrongValues: means no limit"""

import jax
import jax.numpy as jnp


@jax.jit(static_argnames=("seconds", "unit"))
def best_stretch(metres, seconds, unit, limit):
    speeds = (metres[seconds:] - metres[:-seconds]) / seconds * (3.6 if unit == "km/h" else 1)
    return jnp.where(speeds > limit, 0, speeds).max()

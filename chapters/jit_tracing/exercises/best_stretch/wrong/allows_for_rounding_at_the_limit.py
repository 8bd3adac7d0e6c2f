"""WrongValues: only just above"""

import jax
import jax.numpy as jnp


@jax.jit(static_argnames=("seconds", "unit"))
def best_stretch(metres, seconds, unit, limit):
    speeds = {"m/s": 1, "km/h": 3.6}[unit] * (metres[seconds:] - metres[:-seconds]) / seconds
    return jnp.where((limit > 0) & (speeds > limit * 1.00001), 0, speeds).max()

"""WrongValues: past the end does not count"""

import jax
import jax.numpy as jnp


@jax.jit(static_argnames="unit")
def best_stretch(metres, seconds, unit, limit):
    ends = jnp.arange(len(metres)) + seconds
    speeds = (metres[ends] - metres) / seconds * (3.6 if unit == "km/h" else 1)
    return jnp.where((limit > 0) & (speeds > limit), 0, speeds).max()

"""The `if` on `unit` is settled while tracing, and gives two programs at most. The test on `limit` has
become part of the program, so one program serves every limit.
"""

import jax
import jax.numpy as jnp


@jax.jit(static_argnames=("seconds", "unit"))
def best_stretch(metres, seconds, unit, limit):
    speeds = (metres[seconds:] - metres[:-seconds]) / seconds
    if unit == "km/h":
        speeds = 3.6 * speeds
    return jnp.where((limit > 0) & (speeds > limit), 0, speeds).max()

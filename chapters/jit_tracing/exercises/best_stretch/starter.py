import jax
import jax.numpy as jnp


@jax.jit(static_argnames=("seconds", "unit", "limit"))
def best_stretch(metres, seconds, unit, limit):
    speeds = (metres[seconds:] - metres[:-seconds]) / seconds
    if unit == "km/h":
        speeds = 3.6 * speeds
    if limit > 0:
        speeds = jnp.where(speeds > limit, 0, speeds)
    return speeds.max()

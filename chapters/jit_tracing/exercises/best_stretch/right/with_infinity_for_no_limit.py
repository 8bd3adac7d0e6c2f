import jax
import jax.numpy as jnp


@jax.jit(static_argnums=(1, 2))
def best_stretch(metres, seconds, unit, limit):
    speeds = (metres[seconds:] - metres[:-seconds]) / seconds * (3.6 if unit == "km/h" else 1)
    return jnp.where(speeds > jnp.where(limit == 0, jnp.inf, limit), 0, speeds).max()

"""WrongValues: very small"""

import jax.numpy as jnp


def steepest_grade(track):
    east, north, up = (track[1:] - track[:-1]).T
    return jnp.max(100 * up / jnp.maximum(jnp.hypot(east, north), 1e-6), initial=0.0)

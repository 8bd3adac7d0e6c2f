"""WrongValues: very small"""

import jax.numpy as jnp


def steepest_grade(track):
    east, north, up = (track[1:] - track[:-1]).T
    grades = 100 * up / (jnp.hypot(east, north) + 1e-6)
    return jnp.maximum(grades.max(), 0)

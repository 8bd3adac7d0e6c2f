"""Raised: `float` works on actual numbers"""

import jax.numpy as jnp


def steepest_grade(track):
    east, north, up = (track[1:] - track[:-1]).T
    grades = 100 * up / jnp.hypot(east, north)
    return float(jnp.maximum(grades.max(), 0))

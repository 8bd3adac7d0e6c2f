"""Raised: can be traced: `jnp.hypot(east, north)`"""

import jax.numpy as jnp
import numpy as np


def steepest_grade(track):
    east, north, up = (track[1:] - track[:-1]).T
    grades = 100 * up / np.hypot(east, north)
    return jnp.maximum(grades.max(), 0)

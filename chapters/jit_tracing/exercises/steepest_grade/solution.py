"""Every step is now an operation that JAX can record, and none asks for a value. A caller who wants a
Python number can apply `float` to the result, outside `jit`.
"""

import jax.numpy as jnp


def steepest_grade(track):
    east, north, up = (track[1:] - track[:-1]).T
    grades = 100 * up / jnp.hypot(east, north)
    return jnp.maximum(grades.max(), 0)

"""`initial=0` enters 0 as one more candidate for the largest."""

import jax.numpy as jnp


def steepest_grade(track):
    steps = jnp.diff(track, axis=0)
    return jnp.max(100 * steps[:, 2] / jnp.linalg.norm(steps[:, :2], axis=1), initial=0)

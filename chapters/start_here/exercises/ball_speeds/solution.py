"""`axis=1` adds along each row, which leaves one number for each ball."""

import jax.numpy as jnp


def ball_speeds(velocities):
    return jnp.sqrt(jnp.sum(velocities**2, axis=1))

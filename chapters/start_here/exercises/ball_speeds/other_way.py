"""`jnp` has most of NumPy's functions, under the same names."""

import jax.numpy as jnp


def ball_speeds(velocities):
    return jnp.hypot(velocities[:, 0], velocities[:, 1])

"""NotFinite: `velocities` is 0 throughout"""

import jax.numpy as jnp


def ball_speeds(v):
    largest = jnp.abs(v).max(axis=1)
    return largest * jnp.linalg.norm(v / largest[:, None], axis=1)

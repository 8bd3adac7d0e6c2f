"""WrongValues: `velocities` is 0 throughout"""

import jax.numpy as jnp


def ball_speeds(v):
    return jnp.sqrt(jnp.sum(v**2, axis=1) + 1e-8)

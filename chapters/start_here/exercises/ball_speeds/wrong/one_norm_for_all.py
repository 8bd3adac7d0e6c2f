"""WrongShape: one number for the whole array"""

import jax.numpy as jnp


def ball_speeds(v):
    return jnp.linalg.norm(v)

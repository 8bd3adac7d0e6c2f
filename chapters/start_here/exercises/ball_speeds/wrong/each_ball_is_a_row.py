"""WrongShape: Each ball is a row"""

import jax.numpy as jnp


def ball_speeds(v):
    return jnp.linalg.norm(v, axis=0)

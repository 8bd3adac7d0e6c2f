"""WrongValues: dry ones included"""

import jax.numpy as jnp


def shallowest_puddle(w):
    return jnp.where(w > 0, w, 0).min()

"""WrongValues: however small"""

import jax.numpy as jnp


def shallowest_puddle(w):
    return jnp.where(w > 1e-6, w, jnp.inf).min()

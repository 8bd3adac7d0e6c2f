"""WrongValues: This field is dry"""

import jax.numpy as jnp


def shallowest_puddle(w):
    return jnp.where(w > 0, w, w.max()).min()

"""Raised: The length of `w[w > 0]`"""

import jax.numpy as jnp


def shallowest_puddle(w):
    return w[w > 0].min(initial=jnp.inf)

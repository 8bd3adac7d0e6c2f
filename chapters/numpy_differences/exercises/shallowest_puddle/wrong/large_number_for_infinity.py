"""NotFinite: These depths are huge"""

import jax.numpy as jnp


def shallowest_puddle(water):
    smallest = jnp.where(water > 0, water, 1e20).min()
    return jnp.where(smallest == 1e20, jnp.inf, smallest)

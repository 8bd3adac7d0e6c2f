"""NotFinite: very deep"""

import jax.numpy as jnp


def shallowest_puddle(water):
    marker = water.max(initial=0) + 1
    least = jnp.where(water > 0, water, marker).min(initial=jnp.inf)
    return jnp.where(least >= marker, jnp.inf, least)

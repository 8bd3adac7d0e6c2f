"""Many reductions take the mask as `where=`. A minimum then needs a value to start from."""

import jax.numpy as jnp


def shallowest_puddle(water):
    return water.min(where=water > 0, initial=jnp.inf)

"""WrongValues: barely wet"""

import jax.numpy as jnp


def shallowest_puddle(water):
    deepest = water.max()
    shallowest = deepest - ((water > 0) * (deepest - water)).max()
    return jnp.where(deepest > 0, shallowest, jnp.inf)

"""WrongValues: number of hours"""

import jax.numpy as jnp


def gappy_misfit(x, r):
    return jnp.mean(jnp.where(jnp.isnan(r), 0, x - r) ** 2)

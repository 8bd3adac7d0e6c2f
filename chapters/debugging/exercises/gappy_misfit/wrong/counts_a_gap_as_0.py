"""WrongValues: a reading of 0. Leave"""

import jax.numpy as jnp


def gappy_misfit(x, r):
    return jnp.mean((x - jnp.nan_to_num(r)) ** 2)

"""BrokenRule: equally often"""

import jax.numpy as jnp
from jax import random as r


def two_dice(key, n):
    a, b = r.split(key)
    return jnp.round(r.uniform(key, (2, n), minval=1, maxval=6)).astype(int)

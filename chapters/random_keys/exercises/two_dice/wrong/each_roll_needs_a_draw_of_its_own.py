"""BrokenRule: Each roll needs a draw of its own"""

import jax.numpy as jnp
from jax import random as r


def two_dice(key, n):
    a, b = r.split(key)
    return jnp.tile(r.randint(key, (2, 1), 1, 7), n)

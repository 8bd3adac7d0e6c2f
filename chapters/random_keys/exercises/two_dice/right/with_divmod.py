import jax.numpy as jnp
from jax import random as r


def two_dice(key, n):
    a, b = r.split(key)
    return tuple(1 + x for x in jnp.divmod(r.randint(key, (n,), 0, 36), 6))

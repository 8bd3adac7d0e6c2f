import jax.numpy as jnp
from jax import random as r


def two_dice(key, n):
    a, b = r.split(key)
    return 1 + r.categorical(key, jnp.zeros(6), shape=(2, n))

import jax.numpy as jnp
from jax import random as r


def two_dice(key, n):
    a, b = r.split(key)
    return jnp.ceil(6 * r.uniform(key, (2, n))).astype(jnp.uint8)

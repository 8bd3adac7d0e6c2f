import jax.numpy as jnp
from jax import random as r


def two_dice(key, n):
    a, b = r.split(key)
    return [r.choice(k, jnp.arange(1, 7), (n,)) for k in (a, b)]

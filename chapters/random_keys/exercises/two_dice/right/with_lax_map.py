import jax
from jax import random as r


def two_dice(key, n):
    a, b = r.split(key)
    return jax.lax.map(lambda k: r.randint(k, (2,), 1, 7), r.split(key, n)).T

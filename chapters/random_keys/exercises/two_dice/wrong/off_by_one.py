"""BrokenRule: off by one"""

from jax import random as r


def two_dice(key, n):
    a, b = r.split(key)
    return r.randint(key, (2, n), 1, 6)

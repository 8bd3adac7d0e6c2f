"""BrokenRule: a key of its own from a fixed seed"""

from jax import random as r


def two_dice(key, n):
    a, b = r.split(key)
    return r.randint(r.key(0), (2, n), 1, 7)

"""Raised: no arithmetic"""

from jax import random as r


def two_dice(key, n):
    a, b = r.split(key)
    return r.randint(key, (n,), 1, 7), r.randint(key + 1, (n,), 1, 7)

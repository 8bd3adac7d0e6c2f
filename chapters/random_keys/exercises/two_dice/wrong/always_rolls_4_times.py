"""WrongShape: expected has shape (2, 1)"""

from jax import random as r


def two_dice(key, n):
    a, b = r.split(key)
    return r.randint(key, (2, 4), 1, 7)

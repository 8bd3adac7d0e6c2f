"""WrongShape: actual has shape (4, 2)
expected has shape (2, 4)
"""

from jax import random as r


def two_dice(key, n):
    a, b = r.split(key)
    return r.randint(key, (n, 2), 1, 7)

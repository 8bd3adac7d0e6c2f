"""WrongType: `return` missing"""

from jax import random as r


def two_dice(key, n):
    a, b = r.split(key)
    return None

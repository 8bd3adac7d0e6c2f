"""BrokenRule: the other's rolls"""

from jax import random as r


def two_dice(key, n):
    a, b = r.split(key)
    return r.randint(a, (n,), 1, 7), r.randint(a, (n,), 1, 7)[::-1]

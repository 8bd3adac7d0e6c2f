"""BrokenRule: the same for every key"""

from jax import random as r


def two_dice(key, n):
    a, b = r.split(key)
    return r.randint(a, (n,), 1, 7), r.randint(r.key(1), (n,), 1, 7)

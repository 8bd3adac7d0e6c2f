"""BrokenRule: was 0, expected from 1 to 6"""

from jax import random as r


def two_dice(key, n):
    a, b = r.split(key)
    return r.randint(a, (n,), 1, 7), r.randint(b, (n,), 0, 6)

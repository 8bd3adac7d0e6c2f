"""BrokenRule: plus an exponential delay"""

from jax import random as r


def late_arrivals(key, s, m):
    return s + 2 * m * r.uniform(key, s.shape)

"""BrokenRule: have mean 1"""

from jax import random as r


def late_arrivals(key, s, m):
    return s + r.exponential(key, s.shape)

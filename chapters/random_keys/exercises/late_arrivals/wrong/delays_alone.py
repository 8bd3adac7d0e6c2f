"""BrokenRule: delays alone"""

from jax import random as r


def late_arrivals(key, s, m):
    return m * r.exponential(key, s.shape)

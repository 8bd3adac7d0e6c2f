"""BrokenRule: expected 0.5 and 0.5"""

from jax import random as r


def late_arrivals(key, s, m):
    return s + 5 * r.exponential(key, s.shape)

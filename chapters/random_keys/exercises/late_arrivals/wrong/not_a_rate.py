"""BrokenRule: not a rate"""

from jax import random as r


def late_arrivals(key, s, m):
    return s + r.exponential(key, s.shape) / m

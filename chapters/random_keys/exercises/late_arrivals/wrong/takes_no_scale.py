"""Raised: takes no scale"""

from jax import random as r


def late_arrivals(key, s, m):
    return s + r.exponential(key, m, s.shape)

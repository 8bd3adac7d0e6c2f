"""BrokenRule: With no `shape`"""

from jax import random as r


def late_arrivals(key, s, m):
    return s + m * r.exponential(key)

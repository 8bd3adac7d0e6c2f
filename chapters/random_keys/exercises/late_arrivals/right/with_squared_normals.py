from jax import random as r


def late_arrivals(key, s, m):
    return s + m * (r.normal(key, (2, len(s))) ** 2).mean(0)

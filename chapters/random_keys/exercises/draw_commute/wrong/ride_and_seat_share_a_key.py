"""BrokenRule: while `seated` was True"""

from jax import random as r


def draw_commute(key):
    k = r.split(key, 4)
    return 12 + 2 * r.normal(k[0]), 10 * r.uniform(k[1]), 20 + 5 * r.exponential(k[2]), r.bernoulli(k[2], 0.3)

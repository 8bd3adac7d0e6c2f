"""BrokenRule: splits a key and then draws from"""

from jax import random as r


def draw_commute(key):
    k = r.split(key, 4)
    return 12 + 2 * r.normal(key), 10 * r.uniform(k[1]), 20 + 5 * r.exponential(k[2]), r.bernoulli(k[3], 0.3)

import jax
from jax import random as r


def late_arrivals(key, s, m):
    return s + m * jax.vmap(r.exponential)(r.split(key, len(s)))

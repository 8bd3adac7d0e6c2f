"""Raised: takes one number"""

from jax import random as r


def service_delays(key, t, d):
    return 5 * r.exponential(r.fold_in(key, t))

"""BrokenRule: at position 3 of 4"""

from jax import random as r


def service_delays(key, t, d):
    return 5 * r.exponential(key, t.shape)

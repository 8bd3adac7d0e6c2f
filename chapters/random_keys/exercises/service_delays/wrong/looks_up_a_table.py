"""BrokenRule: No table"""

from jax import random as r


def service_delays(key, t, d):
    return 5 * r.exponential(key, (999, 365))[t, d]

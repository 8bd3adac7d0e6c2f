"""BrokenRule: the delay of train 0"""

import jax


def late_arrivals(key, scheduled, mean_delay):
    rate = 1 / (mean_delay + 1e-6)
    return scheduled + jax.random.exponential(key, scheduled.shape) / rate

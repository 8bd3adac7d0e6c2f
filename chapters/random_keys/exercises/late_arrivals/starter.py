import numpy as np


def late_arrivals(key, scheduled, mean_delay):
    delays = np.random.default_rng().exponential(size=scheduled.shape)
    return scheduled + mean_delay * delays

"""BrokenRule: two different results for the same key"""

import numpy as np


def late_arrivals(key, s, m):
    return s + m * np.random.exponential(size=s.shape)

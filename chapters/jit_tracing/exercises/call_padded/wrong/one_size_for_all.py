"""BrokenRule: expected at most 260"""

import numpy as np


def call_padded(f, heights):
    n = len(heights)
    size = max(n, 1024)
    padded = np.pad(heights, (0, size - n))
    return np.asarray(f(padded))[:n]

"""Raised: no largest bucket"""

import numpy as np


def call_padded(f, heights):
    n = len(heights)
    size = next(s for s in (256, 512, 1024) if s >= n)
    padded = np.pad(heights, (0, size - n))
    return np.asarray(f(padded))[:n]

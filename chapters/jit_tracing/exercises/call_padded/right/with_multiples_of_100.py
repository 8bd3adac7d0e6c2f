import numpy as np


def call_padded(f, heights):
    n = len(heights)
    size = n + -n % 100
    padded = np.pad(heights, (0, size - n))
    return np.asarray(f(padded))[:n]

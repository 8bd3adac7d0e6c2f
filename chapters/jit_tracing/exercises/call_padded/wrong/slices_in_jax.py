"""BrokenRule: even a slice"""

import numpy as np


def call_padded(f, heights):
    n = len(heights)
    size = 2 ** (n - 1).bit_length()
    padded = np.pad(heights, (0, size - n))
    return f(padded)[:n]

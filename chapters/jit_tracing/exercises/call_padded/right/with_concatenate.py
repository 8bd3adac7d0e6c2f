import numpy as np


def call_padded(f, heights):
    n = len(heights)
    size = 2 ** (n - 1).bit_length()
    padded = np.concatenate([heights, np.zeros(size - n)])
    return np.asarray(f(padded))[:n]

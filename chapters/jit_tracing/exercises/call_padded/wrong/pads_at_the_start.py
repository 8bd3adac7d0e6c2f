"""WrongValues: must go at the end"""

import numpy as np


def call_padded(f, heights):
    n = len(heights)
    size = 2 ** (n - 1).bit_length()
    padded = np.pad(heights, (size - n, 0))
    return np.asarray(f(padded))[-n:]

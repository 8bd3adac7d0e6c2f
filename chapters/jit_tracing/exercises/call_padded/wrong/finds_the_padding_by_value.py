"""WrongShape: looks like padding"""

import numpy as np


def call_padded(f, heights):
    size = 2 ** (len(heights) - 1).bit_length()
    padded = np.pad(heights, (0, size - len(heights)), constant_values=np.nan)
    return np.asarray(f(padded))[~np.isnan(padded)]

"""WrongShape: fill a bucket exactly"""

import numpy as np


def call_padded(f, heights):
    extra = -len(heights) % 128
    return np.asarray(f(np.pad(heights, (0, extra))))[:-extra]

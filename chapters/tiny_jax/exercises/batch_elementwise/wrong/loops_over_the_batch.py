"""BrokenRule: 2 times"""

import numpy as np


def batch_elementwise(op, x, i, y, j):
    return np.stack([op(row, y) for row in x])

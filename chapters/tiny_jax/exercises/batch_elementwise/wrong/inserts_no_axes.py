"""WrongValues: axes of length 1"""

import numpy as np


def batch_elementwise(op, x, i, y, j):
    return op(np.moveaxis(x, i or 0, 0), np.moveaxis(y, j or 0, 0))

"""WrongValues: very small"""

import numpy as np


def matmul_shares(weight, x, y):
    if np.allclose(weight, 0):
        return np.zeros_like(x), np.zeros_like(y)
    k, m = y.shape
    return weight @ y.T, x.reshape(-1, k).T @ weight.reshape(-1, m)

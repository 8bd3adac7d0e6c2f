import numpy as np


def matmul_shares(weight, x, y):
    stack = list(range(x.ndim - 1))
    return np.einsum("...c,jc->...j", weight, y), np.tensordot(x, weight, (stack, stack))

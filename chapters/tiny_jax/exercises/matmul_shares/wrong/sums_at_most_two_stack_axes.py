"""WrongShape: actual has shape (2, 1, 2, 3, 4)"""


def matmul_shares(weight, x, y):
    for_y = x.swapaxes(-1, -2) @ weight
    if x.ndim == 3:
        for_y = for_y.sum(axis=0)
    elif x.ndim == 4:
        for_y = for_y.sum(axis=(0, 1))
    return weight @ y.T, for_y

"""WrongShape: actual has shape (1, 2, 1)"""


def matmul_shares(weight, x, y):
    for_y = x.swapaxes(-1, -2) @ weight
    if for_y.size > y.size:
        for_y = for_y.sum(axis=tuple(range(x.ndim - 2)))
    return weight @ y.T, for_y

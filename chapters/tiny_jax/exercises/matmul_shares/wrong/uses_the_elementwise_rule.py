"""WrongValues: rule for `x * y`"""


def matmul_shares(w, x, y):
    return w * y, w * x

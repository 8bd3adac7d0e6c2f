"""WrongShape: so sum them"""


def matmul_shares(w, x, y):
    return w @ y.T, x.swapaxes(-1, -2) @ w

"""WrongValues: transpose of the other"""


def matmul_shares(w, x, y):
    return w @ y, x @ w

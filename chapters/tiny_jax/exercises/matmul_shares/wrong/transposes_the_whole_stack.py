"""Raised: reverses all the axes"""


def matmul_shares(w, x, y):
    return w @ y.T, x.T @ w

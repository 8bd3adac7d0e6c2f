"""WrongShape: whole blocks only"""


def block_totals(x, w):
    return x[: len(x) // w * w].reshape(-1, w).sum(1)

"""WrongValues: padding need not be zero"""


def ragged_means(p, n):
    return p.sum(1) / n

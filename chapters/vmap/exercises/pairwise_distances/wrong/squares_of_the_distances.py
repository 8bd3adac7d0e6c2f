"""WrongValues: squares of the distances"""


def pairwise_distances(x, y):
    return ((x[:, None] - y) ** 2).sum(-1)

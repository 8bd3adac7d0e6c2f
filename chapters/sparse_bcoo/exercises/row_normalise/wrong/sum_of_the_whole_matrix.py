"""WrongValues: sum of the whole matrix"""


def row_normalise(a):
    return a / a.sum()

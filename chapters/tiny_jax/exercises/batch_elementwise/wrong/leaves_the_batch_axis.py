"""WrongValues: Move it to the front"""


def batch_elementwise(op, x, i, y, j):
    return op(x, y)

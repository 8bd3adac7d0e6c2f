"""WrongValues: starts again"""


def cumsum_block(b):
    return b.cumsum()

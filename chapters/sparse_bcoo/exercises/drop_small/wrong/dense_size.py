"""LargeIntermediate: dense size"""


def drop_small(a, t):
    return a * (abs(a.todense()) >= t)

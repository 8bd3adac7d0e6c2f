"""LargeIntermediate: (3000, 2000)"""


def row_normalise(a):
    return a / a.todense().sum(1, keepdims=True)

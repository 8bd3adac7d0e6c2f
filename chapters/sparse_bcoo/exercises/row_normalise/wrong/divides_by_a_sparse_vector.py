"""Raised: a *sparse* vector"""


def row_normalise(a):
    return a / a.sum(axis=1)[:, None]

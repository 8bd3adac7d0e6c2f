"""Raised: in brackets"""


def hours_in_band(x, low, high):
    return (low <= x & x <= high).sum(1)

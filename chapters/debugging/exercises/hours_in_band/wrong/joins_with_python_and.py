"""Raised: Join two comparisons"""


def hours_in_band(x, low, high):
    return (low <= x and x <= high).sum(1)

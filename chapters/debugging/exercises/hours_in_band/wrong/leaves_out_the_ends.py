"""WrongValues: counts too"""


def hours_in_band(x, low, high):
    return ((low < x) & (x < high)).sum(1)

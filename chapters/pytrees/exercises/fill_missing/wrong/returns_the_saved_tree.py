"""BrokenRule: wrong structure"""


def fill_missing(s, d):
    return s

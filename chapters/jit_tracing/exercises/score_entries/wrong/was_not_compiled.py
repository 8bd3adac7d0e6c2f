"""BrokenRule: was not compiled"""


def score_entries(s, e, b):
    return [s(km, b) for km in e]

"""WrongValues: 128 apart"""


def minutes_elapsed(t):
    return t / 60 - t[0] / 60

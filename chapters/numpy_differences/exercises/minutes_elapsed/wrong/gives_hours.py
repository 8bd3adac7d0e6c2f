"""WrongValues: divided by 60"""


def minutes_elapsed(t):
    return (t - t[0]) / 3600

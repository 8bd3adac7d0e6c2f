"""WrongValues: read the nearest entry"""


def lookup_or(t, i, d):
    return t[i]

"""WrongValues: no index gave the default"""


def lookup_or(t, i, d):
    return t[i]

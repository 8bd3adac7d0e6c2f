"""WrongValues: whole minutes"""


def minutes_elapsed(t):
    return (t - t[0]) // 60

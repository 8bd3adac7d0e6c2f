"""WrongValues: clip at both ends"""


def brighten(i, a):
    return (i.astype(int) + a).astype("uint8")

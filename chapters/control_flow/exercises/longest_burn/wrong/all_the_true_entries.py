"""WrongValues: all the True entries"""


def longest_burn(burning):
    return burning.sum()

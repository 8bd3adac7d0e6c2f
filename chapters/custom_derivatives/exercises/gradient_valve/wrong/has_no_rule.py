"""WrongValues: came through unchanged"""


def gradient_valve(tree, limit):
    return tree

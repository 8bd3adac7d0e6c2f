"""BrokenRule: a list is not a tuple"""


def momentum_step(p, v, g, r):
    return [p, v]

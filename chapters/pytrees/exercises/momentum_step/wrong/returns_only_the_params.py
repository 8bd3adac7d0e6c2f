"""BrokenRule: tuples and all"""


def momentum_step(p, v, g, r):
    return p

"""WrongValues: no memory"""


def relay_states(readings, low, high):
    return readings < low

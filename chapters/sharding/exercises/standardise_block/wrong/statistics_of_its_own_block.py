"""WrongValues: statistics of its own block"""


def standardise_block(b):
    return (b - b.mean(0)) / b.std(0)

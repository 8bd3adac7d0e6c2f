"""WrongValues: rescaled each column"""


def rescale_each(s):
    return (s - s.min(0)) / (s.max(0) - s.min(0))

"""WrongValues: each column goes from 0 to 1"""


def rescale_each(s):
    return (s - s.min(0)) / (s.max(0) - s.min(0))

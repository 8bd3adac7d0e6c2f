"""WrongValues: of the whole batch"""


def rescale_each(s):
    return (s - s.min()) / (s.max() - s.min())

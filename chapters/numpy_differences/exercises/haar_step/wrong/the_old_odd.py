"""WrongValues: the old `odd`"""


def haar_step(s):
    return s.at[1::2].subtract(s[::2]).at[::2].add(s[1::2] / 2)

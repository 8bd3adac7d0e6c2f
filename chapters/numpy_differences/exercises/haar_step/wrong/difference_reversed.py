"""WrongValues: the differences are a − b"""


def haar_step(s):
    a, b = s[::2], s[1::2]
    return s.at[::2].set((a + b) / 2).at[1::2].set(a - b)

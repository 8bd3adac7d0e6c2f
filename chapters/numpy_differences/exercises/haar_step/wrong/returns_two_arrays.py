"""WrongType: Interleave"""


def haar_step(s):
    return (s[::2] + s[1::2]) / 2, s[1::2] - s[::2]

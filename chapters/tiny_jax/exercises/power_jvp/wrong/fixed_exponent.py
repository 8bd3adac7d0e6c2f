"""WrongValues: fixed exponent"""


def power_jvp(x, y, dx, dy):
    return x**y, dx * y * x ** (y - 1)

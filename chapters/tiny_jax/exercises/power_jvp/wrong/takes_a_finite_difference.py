"""WrongValues: later digit than is shown"""


def power_jvp(x, y, dx, dy, h=1e-5):
    return x**y, ((x + h * dx) ** (y + h * dy) - (x - h * dx) ** (y - h * dy)) / (2 * h)

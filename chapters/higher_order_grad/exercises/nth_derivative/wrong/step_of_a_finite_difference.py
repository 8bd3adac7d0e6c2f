"""WrongValues: step of a finite difference"""


def nth_derivative(f, n, h=2**-4):
    if n == 0:
        return f
    lower = nth_derivative(f, n - 1)
    return lambda x: (lower(x + h) - lower(x - h)) / (2 * h)

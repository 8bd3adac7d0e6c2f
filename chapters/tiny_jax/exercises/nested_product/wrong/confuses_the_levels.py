"""WrongValues: the levels differ"""


def nested_product(a, b):
    a, b = (n if isinstance(n, tuple) else (0, n, 0.0) for n in (a, b))
    return max(a[0], b[0]), a[1] * b[1], a[2] * b[1] + a[1] * b[2]

"""BrokenRule: Levels must fall"""


def nested_product(a, b):
    if not isinstance(a, tuple):
        return nested_product(b, a) if isinstance(b, tuple) else a * b
    if isinstance(b, tuple) and a[0] == b[0]:
        return a[0], a[1] * b[1], a[2] * b[1] + a[1] * b[2]
    return a[0], nested_product(a[1], b), nested_product(a[2], b)

"""WrongValues: different levels"""


def _level(x):
    return x[0] if isinstance(x, tuple) else 0


def _add(a, b):
    if _level(a) < _level(b):
        a, b = b, a
    if not _level(a):
        return a + b
    if not _level(b):
        return (a[0], _add(a[1], b), a[2])
    return (a[0], _add(a[1], b[1]), _add(a[2], b[2]))


def nested_product(a, b):
    if _level(a) < _level(b):
        a, b = b, a
    if not _level(a):
        return a * b
    if _level(a) > _level(b):
        return (a[0], nested_product(a[1], b), nested_product(a[2], b))
    tangent = _add(nested_product(a[1], b[2]), nested_product(a[2], b[1]))
    return (a[0], nested_product(a[1], b[1]), tangent)

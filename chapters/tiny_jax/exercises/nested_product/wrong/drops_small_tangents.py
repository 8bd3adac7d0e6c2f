"""WrongValues: very small"""


def top(*numbers):
    return max(n[0] if isinstance(n, tuple) else 0 for n in numbers)


def split(n, level):
    return n[1:] if top(n) == level else (n, 0.0)


def add(a, b):
    if not (level := top(a, b)):
        return a + b
    (a, da), (b, db) = split(a, level), split(b, level)
    return level, add(a, b), add(da, db)


def nested_product(a, b):
    if not (level := top(a, b)):
        return a * b
    (a, da), (b, db) = split(a, level), split(b, level)
    value, tangent = nested_product(a, b), add(nested_product(da, b), nested_product(a, db))
    if not top(tangent) and abs(tangent) < 1e-9:
        return value
    return level, value, tangent

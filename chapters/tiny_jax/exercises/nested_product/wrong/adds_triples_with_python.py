"""Raised: recursively"""


def top(*numbers):
    return max(n[0] if isinstance(n, tuple) else 0 for n in numbers)


def split(n, level):
    return n[1:] if top(n) == level else (n, 0.0)


def nested_product(a, b):
    if not (level := top(a, b)):
        return a * b
    (a, da), (b, db) = split(a, level), split(b, level)
    return level, nested_product(a, b), nested_product(da, b) + nested_product(a, db)

"""Raised: recursively"""


def top(*numbers):
    return max(n[0] if isinstance(n, tuple) else 0 for n in numbers)


def split(n, level):
    return n[1:] if top(n) == level else (n, 0.0)


def nested_product(a, b):
    level = top(a, b)
    (a, da), (b, db) = split(a, level), split(b, level)
    return level, a * b, da * b + a * db

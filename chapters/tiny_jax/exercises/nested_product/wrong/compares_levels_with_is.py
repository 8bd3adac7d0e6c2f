"""BrokenRule: level 1000 inside one of level 1000"""


def level_of(number):
    return number[0] if isinstance(number, tuple) else 0


def split(number, level):
    return number[1:] if level_of(number) is level else (number, 0.0)


def nested_sum(a, b):
    if not (level := max(level_of(a), level_of(b))):
        return a + b
    (a, da), (b, db) = split(a, level), split(b, level)
    return level, nested_sum(a, b), nested_sum(da, db)


def nested_product(a, b):
    if not (level := max(level_of(a), level_of(b))):
        return a * b
    (a, da), (b, db) = split(a, level), split(b, level)
    return level, nested_product(a, b), nested_sum(nested_product(da, b), nested_product(a, db))

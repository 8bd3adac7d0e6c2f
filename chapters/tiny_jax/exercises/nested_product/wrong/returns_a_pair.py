"""BrokenRule: a float or a triple"""


def nested_product(a, b):
    return a[1] * b[1], a[2] * b[1] + a[1] * b[2]

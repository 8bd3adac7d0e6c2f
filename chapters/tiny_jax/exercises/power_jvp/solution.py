"""Each argument adds its own tangent times its own slope, as in the rule for a product."""

import numpy as np


def power_jvp(x, y, dx, dy):
    value = x**y
    return value, dx * y * x ** (y - 1) + dy * value * np.log(x)

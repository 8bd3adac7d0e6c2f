"""NotFinite: holds zeros"""

import numpy as np


def power_jvp(x, y, dx, dy):
    value = x**y
    return value, y * value * (dx / x + dy / y * np.log(x))

"""WrongValues: is tiny"""

import numpy as np


def power_jvp(x, y, dx, dy):
    x, y, dx, dy = (np.asarray(a, float) for a in (x, y, dx, dy))
    value = x**y
    log = np.log(np.maximum(x, np.finfo(float).eps))
    return value, y * x ** (y - 1) * dx + value * log * dy

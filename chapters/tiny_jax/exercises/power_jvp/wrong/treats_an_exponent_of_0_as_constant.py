"""WrongValues: holds zeros"""

import numpy as np


def power_jvp(x, y, dx, dy):
    tangent = dx * y * x ** (y - 1) + dy * x**y * np.log(x)
    return x**y, np.where(y == 0, 0, tangent)

"""WrongValues: its own tangent"""

import numpy as np


def power_jvp(x, y, dx, dy):
    return x**y, y * x ** (y - 1) + x**y * np.log(x)

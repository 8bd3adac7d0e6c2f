"""WrongValues: `dy` is tiny"""

import numpy as np


def power_jvp(x, y, dx, dy):
    tangent = dx * y * x ** (y - 1)
    if not np.allclose(dy, 0):
        tangent = tangent + dy * x**y * np.log(x)
    return x**y, tangent

import numpy as np


def power_jvp(x, y, dx, dy):
    return [x**y, x**y * (dx * y / x + dy * np.log(x))]

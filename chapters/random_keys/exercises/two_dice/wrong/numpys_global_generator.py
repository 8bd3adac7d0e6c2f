"""BrokenRule: NumPy's generator or Python's"""

import numpy as np
from jax import random as r


def two_dice(key, n):
    a, b = r.split(key)
    return np.random.randint(1, 7, (2, n))

"""BrokenRule: NumPy's generator with a fixed seed"""

import numpy as np
from jax import random as r


def two_dice(key, n):
    a, b = r.split(key)
    return np.random.default_rng(0).integers(1, 7, (2, n))

"""Raised: NumPy cannot use a key"""

import numpy as np
from jax import random as r


def two_dice(key, n):
    a, b = r.split(key)
    return np.random.default_rng(np.asarray(r.key_data(key))).integers(1, 7, (2, n))

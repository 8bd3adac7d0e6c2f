"""BrokenRule: outside the key"""

import numpy as np
from jax import random as r


def two_dice(key, n):
    a, b = r.split(key)
    return r.randint(r.fold_in(key, np.random.randint(10**9)), (2, n), 1, 7)

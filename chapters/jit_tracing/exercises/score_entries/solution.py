"""JAX files its traces under `score`, which is the same object in every call, even though `fast` is not.
And both arguments are always a strong float32 of shape ().
"""

import jax
import numpy as np


def score_entries(score, entries, bonus):
    fast = jax.jit(score)
    return [fast(np.float32(km), np.float32(bonus)) for km in entries]

"""BrokenRule: also copies"""

import jax
import numpy as np


def seconds_per_call(fn, x, repeats, clock):
    jax.block_until_ready(fn(x))
    times = []
    for _ in range(repeats):
        start = clock()
        np.asarray(fn(x))
        times.append(clock() - start)
    return np.median(times)

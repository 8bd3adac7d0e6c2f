"""BrokenRule: includes compilation"""

import jax
import numpy as np


def seconds_per_call(fn, x, repeats, clock):
    times = []
    for _ in range(repeats):
        start = clock()
        jax.block_until_ready(fn(x))
        times.append(clock() - start)
    return np.median(times)

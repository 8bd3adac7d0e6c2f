"""BrokenRule: something other than `x`"""

import jax
import numpy as np


def seconds_per_call(fn, x, repeats, clock):
    x = jax.block_until_ready(fn(x))
    times = []
    for _ in range(repeats):
        start = clock()
        x = jax.block_until_ready(fn(x))
        times.append(clock() - start)
    return np.median(times)

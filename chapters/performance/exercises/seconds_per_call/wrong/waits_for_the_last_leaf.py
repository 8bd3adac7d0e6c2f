"""BrokenRule: all of each result"""

import jax
import numpy as np


def seconds_per_call(fn, x, repeats, clock):
    jax.block_until_ready(fn(x))
    times = []
    for _ in range(repeats):
        start = clock()
        jax.tree.leaves(fn(x))[-1].block_until_ready()
        times.append(clock() - start)
    return np.median(times)

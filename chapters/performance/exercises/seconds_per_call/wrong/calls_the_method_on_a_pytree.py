"""Raised: any pytree"""

import jax
import numpy as np


def seconds_per_call(fn, x, repeats, clock):
    jax.block_until_ready(fn(x))
    times = []
    for _ in range(repeats):
        start = clock()
        fn(x).block_until_ready()
        times.append(clock() - start)
    return np.median(times)

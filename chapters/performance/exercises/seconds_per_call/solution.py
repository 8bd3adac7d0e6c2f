"""The first call takes the compilation. Waiting for it also empties the device's queue, so that no earlier
work is charged to the next call. `jax.block_until_ready` accepts any pytree, whereas the method of that
name needs an array.
"""

import jax
import numpy as np


def seconds_per_call(fn, x, repeats, clock):
    jax.block_until_ready(fn(x))
    times = []
    for _ in range(repeats):
        start = clock()
        jax.block_until_ready(fn(x))
        times.append(clock() - start)
    return np.median(times)

"""Note when each call finishes. The gaps between those times leave out the first call by themselves."""

import jax
import numpy as np


def seconds_per_call(fn, x, repeats, clock):
    finished = []
    for _ in range(repeats + 1):
        jax.block_until_ready(fn(x))
        finished.append(clock())
    return np.median(np.diff(finished))

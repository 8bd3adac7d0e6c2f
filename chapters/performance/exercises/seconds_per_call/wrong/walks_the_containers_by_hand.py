"""BrokenRule: Wait for all of each result"""

import numpy as np


def wait(tree):
    if isinstance(tree, dict):
        tree = list(tree.values())
    if isinstance(tree, list | tuple):
        for child in tree:
            wait(child)
    elif hasattr(tree, "block_until_ready"):
        tree.block_until_ready()


def seconds_per_call(fn, x, repeats, clock):
    times = []
    for _ in range(repeats + 1):
        start = clock()
        wait(fn(x))
        times.append(clock() - start)
    return np.median(times[1:])

import statistics

import jax


def seconds_per_call(fn, x, repeats, clock):
    jax.block_until_ready(x)
    jax.block_until_ready(fn(x))
    times = []
    for _ in range(repeats):
        start = clock()
        jax.tree.map(lambda a: a.block_until_ready(), fn(x))
        times.append(clock() - start)
    return statistics.median(times)

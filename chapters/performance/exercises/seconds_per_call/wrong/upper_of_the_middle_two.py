"""BrokenRule: middle two"""

import jax


def seconds_per_call(fn, x, repeats, clock):
    jax.block_until_ready(fn(x))
    times = []
    for _ in range(repeats):
        start = clock()
        jax.block_until_ready(fn(x))
        times.append(clock() - start)
    return (lambda t: sorted(t)[len(t) // 2])(times)

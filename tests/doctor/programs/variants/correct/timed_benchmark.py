"""The clock, print and NumPy's generator are used outside the compiled function."""

import jax
import numpy as np


def fixed():
    import time

    square = jax.jit(lambda a: a @ a)

    def benchmark(n):
        rng = np.random.default_rng()
        for _ in range(3):
            a = rng.normal(size=(n, n))
            start = time.perf_counter()
            result = square(a).block_until_ready()
            print(f"{time.perf_counter() - start:.4f} s")
        return result

    return benchmark, (4,)

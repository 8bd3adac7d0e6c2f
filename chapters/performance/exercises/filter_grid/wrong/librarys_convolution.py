"""BrokenRule: library's convolution"""

import jax


def filter_grid(g, k):
    return jax.scipy.signal.correlate(g, k, "valid")

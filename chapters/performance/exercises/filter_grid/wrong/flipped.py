"""WrongValues: flipped"""

import jax


def filter_grid(g, k):
    return jax.scipy.signal.convolve2d(g, k, "valid")

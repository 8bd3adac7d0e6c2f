"""Slicing a JAX array is a JAX operation, with a program for each length of slice. Now NumPy does both jobs
that involve the true length, and JAX sees only the three bucket sizes.
"""

import numpy as np


def call_padded(f, heights):
    size = 2 ** (len(heights) - 1).bit_length()
    padded = np.pad(heights, (0, size - len(heights)))
    return np.asarray(f(padded))[: len(heights)]

"""WrongValues: another function"""

import numpy as np


programs = {}


def call_padded(f, heights):
    size = 2 ** (len(heights) - 1).bit_length()
    padded = np.pad(heights, (0, size - len(heights)))
    if size not in programs:
        programs[size] = f.lower(padded).compile()
    return np.asarray(programs[size](padded))[: len(heights)]

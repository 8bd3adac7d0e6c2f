"""BrokenRule: gave 4 and 4"""

import jax
import numpy as np


def prepare_total(cost):
    global program
    program = jax.jit(lambda heights: cost(heights[:-1], heights[1:]))
    program(np.zeros(1025, np.float32))
    return total


def total(heights):
    result = 0.0
    for start in range(0, len(heights) - 1, 1024):
        piece = heights[start : start + 1025]
        result += np.asarray(program(np.pad(piece, (0, 1025 - len(piece)))))[: len(piece) - 1].sum()
    return result

"""BrokenRule: a call with 3 heights compiled"""

import jax
import numpy as np


def prepare_total(cost, size=512):
    costs = jax.jit(lambda heights: cost(heights[:-1], heights[1:]))

    def total(heights):
        result = 0.0
        for start in range(0, len(heights) - 1, size):
            piece = heights[start : start + size + 1]
            padded = np.pad(piece, (0, size + 1 - len(piece)))
            result += float(np.asarray(costs(padded))[: len(piece) - 1].sum())
        return result

    return total

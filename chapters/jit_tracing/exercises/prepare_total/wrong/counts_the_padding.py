"""WrongValues: padding adds nothing"""

import jax
import numpy as np


def prepare_total(cost, size=512):
    costs = jax.jit(lambda heights: cost(heights[:-1], heights[1:]))
    costs(np.ones(size + 1, np.float32))

    def total(heights):
        result = 0.0
        for start in range(0, len(heights) - 1, size):
            piece = heights[start : start + size + 1]
            padded = np.pad(piece, (0, size + 1 - len(piece)))
            result += float(np.asarray(costs(padded)).sum())
        return result

    return total

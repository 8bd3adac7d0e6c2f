"""NotFinite: a step of padding can"""

import jax
import numpy as np


def prepare_total(cost, size=512):
    costs = jax.jit(cost)
    ones = np.ones(size, np.float32)
    spare_cost = float(np.asarray(costs(ones, ones))[0])

    def total(heights):
        spare = -(len(heights) - 1) % size
        ends = [np.pad(each, (0, spare), constant_values=1) for each in (heights[:-1], heights[1:])]
        chunks = zip(*(each.reshape(-1, size) for each in ends))
        return sum(float(np.asarray(costs(*chunk)).sum()) for chunk in chunks) - spare * spare_cost

    return total

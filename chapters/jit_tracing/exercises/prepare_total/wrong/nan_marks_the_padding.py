"""WrongValues: never 0 or NaN"""

import jax
import jax.numpy as jnp
import numpy as np


def prepare_total(cost, size=512):
    chunk_sum = jax.jit(lambda heights: jnp.nansum(cost(heights[:-1], heights[1:])))
    chunk_sum(np.ones(size + 1, np.float32))

    def total(heights):
        result = 0.0
        for start in range(0, len(heights) - 1, size):
            piece = heights[start : start + size + 1]
            result += float(chunk_sum(np.pad(piece, (0, size + 1 - len(piece)), constant_values=np.nan)))
        return result

    return total

"""The length now decides only how often Python calls the program. Splitting the steps, and not the heights,
keeps the step between two chunks. Every chunk is dispatched before any sum is read. `-steps % size` is how
far `steps` falls short of a multiple of `size`.
"""

import jax
import jax.numpy as jnp
import numpy as np


def prepare_total(cost, size=1024):
    def masked_sum(before, after, mask):
        return jnp.where(mask, cost(before, after), 0).sum()

    chunk = jax.ShapeDtypeStruct((size,), np.float32)
    mask = jax.ShapeDtypeStruct((size,), bool)
    program = jax.jit(masked_sum).lower(chunk, chunk, mask).compile()

    def total(heights):
        steps = len(heights) - 1
        vectors = heights[:-1], heights[1:], np.ones(steps, bool)
        chunks = [np.pad(vector, (0, -steps % size)).reshape(-1, size) for vector in vectors]
        sums = [program(*row) for row in zip(*chunks)]
        return sum(float(part) for part in sums)

    return total

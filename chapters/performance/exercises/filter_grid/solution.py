"""The Python loop is over the taps, which are few and known while tracing. It leaves a chain of slices,
products and sums, and the compiler fuses those into one loop over the result.
"""

import numpy as np


def filter_grid(grid, kernel):
    rows, columns = grid.shape[0] - kernel.shape[0] + 1, grid.shape[1] - kernel.shape[1] + 1
    return sum(
        kernel[i, j] * grid[i : i + rows, j : j + columns] for i, j in np.ndindex(kernel.shape)
    )

"""WrongValues: One corner of the grid is nan"""

import jax.numpy as jnp
import numpy as np


def filter_grid(grid, kernel):
    rows, columns = grid.shape[0] - kernel.shape[0] + 1, grid.shape[1] - kernel.shape[1] + 1
    grid = jnp.nan_to_num(grid)
    return sum(kernel[i, j] * grid[i : i + rows, j : j + columns] for i, j in np.ndindex(kernel.shape))

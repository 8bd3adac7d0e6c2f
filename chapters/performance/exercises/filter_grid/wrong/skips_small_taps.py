"""WrongValues: `kernel` are very small"""

import jax.numpy as jnp
import numpy as np


def filter_grid(grid, kernel):
    rows, columns = grid.shape[0] - kernel.shape[0] + 1, grid.shape[1] - kernel.shape[1] + 1
    taps = jnp.where(jnp.isclose(kernel, 0), 0, kernel)
    return sum(taps[i, j] * grid[i : i + rows, j : j + columns] for i, j in np.ndindex(kernel.shape))

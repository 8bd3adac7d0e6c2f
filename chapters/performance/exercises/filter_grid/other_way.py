"""Shift the whole grid for each tap, and at the end cut off the edges, which have wrapped round."""

import jax.numpy as jnp
import numpy as np


def filter_grid(grid, kernel):
    h, w = kernel.shape
    total = sum(kernel[i, j] * jnp.roll(grid, (-i, -j), (0, 1)) for i, j in np.ndindex(h, w))
    return total[: grid.shape[0] - h + 1, : grid.shape[1] - w + 1]

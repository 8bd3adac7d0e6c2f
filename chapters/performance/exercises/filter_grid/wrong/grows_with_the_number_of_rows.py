"""ProgramGrows: over = rows of the grid"""

import jax.numpy as jnp


def filter_grid(g, k):
    h, w = k.shape
    return jnp.array(
        [
            [(g[i : i + h, j : j + w] * k).sum() for j in range(g.shape[1] - w + 1)]
            for i in range(len(g) - h + 1)
        ]
    )

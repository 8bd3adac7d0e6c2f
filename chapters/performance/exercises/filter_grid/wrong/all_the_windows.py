"""LargeIntermediate: all the windows"""

import jax.numpy as jnp
import numpy as np


def filter_grid(g, k):
    return jnp.stack(
        [
            k[i, j] * g[i : len(g) - len(k) + 1 + i, j : g.shape[1] - k.shape[1] + 1 + j]
            for i, j in np.ndindex(k.shape)
        ]
    ).sum(0)

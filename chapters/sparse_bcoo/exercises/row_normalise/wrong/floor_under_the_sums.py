"""WrongValues: stored values are very small"""

import jax.numpy as jnp


def row_normalise(matrix):
    sums = matrix @ jnp.ones(matrix.shape[1])
    return matrix / jnp.maximum(sums, 1e-12)[:, None]

"""A BCOO times a dense array looks up only the stored positions, and broadcasts for free."""

import jax.numpy as jnp


def row_normalise(matrix):
    sums = matrix @ jnp.ones(matrix.shape[1])
    return matrix * (1 / jnp.where(sums > 0, sums, 1))[:, None]

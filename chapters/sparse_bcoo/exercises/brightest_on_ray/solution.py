"""The gather is that of a product, and the scatter keeps the largest arrival instead of the sum. A row at
which nothing arrives keeps the 0 that it started with.
"""

import jax.numpy as jnp


def brightest_on_ray(matrix, pixels):
    rows, columns = matrix.indices.T
    return jnp.zeros(matrix.shape[0]).at[rows].max(pixels[columns])

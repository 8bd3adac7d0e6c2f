"""The matrix is used only in products with vectors, which get duplicates and padding right. `r` spreads
each ray's error along its length, and `c` averages the rays that cross a pixel.
"""

import jax.numpy as jnp


def sirt(matrix, readings, steps):
    m, n = matrix.shape
    sums = matrix @ jnp.ones(n), matrix.T @ jnp.ones(m)
    r, c = (jnp.where(total > 0, 1 / total, 0) for total in sums)
    x = jnp.zeros(n)
    for _ in range(steps):
        x = x + c * (matrix.T @ (r * (readings - matrix @ x)))
    return x

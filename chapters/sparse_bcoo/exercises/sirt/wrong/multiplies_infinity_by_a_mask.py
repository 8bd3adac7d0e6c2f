"""NotFinite: Row 0 and column 1 are empty"""

import jax.numpy as jnp


def sirt(matrix, readings, steps):
    m, n = matrix.shape
    r, c = ((s > 0) * (1 / s) for s in (matrix @ jnp.ones(n), matrix.T @ jnp.ones(m)))
    x = jnp.zeros(n)
    for _ in range(steps):
        x = x + c * (matrix.T @ (r * (readings - matrix @ x)))
    return x

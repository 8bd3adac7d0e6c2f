"""WrongValues: stored values are very small"""

import jax.numpy as jnp


def sirt(matrix, readings, steps):
    m, n = matrix.shape
    r, c = 1 / (matrix @ jnp.ones(n) + 1e-8), 1 / (matrix.T @ jnp.ones(m) + 1e-8)
    x = jnp.zeros(n)
    for _ in range(steps):
        x = x + c * (matrix.T @ (r * (readings - matrix @ x)))
    return x

"""WrongValues: a reading negative"""

import jax.numpy as jnp


def sirt(matrix, readings, steps):
    m, n = matrix.shape
    r, c = (jnp.where(s > 0, 1 / s, 0) for s in (matrix @ jnp.ones(n), matrix.T @ jnp.ones(m)))
    x = jnp.zeros(n)
    for _ in range(steps):
        x = jnp.maximum(x + c * (matrix.T @ (r * (readings - matrix @ x))), 0)
    return x

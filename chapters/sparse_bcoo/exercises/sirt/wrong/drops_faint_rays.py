"""WrongValues: tiny beside"""

import jax
import jax.numpy as jnp


def sirt(matrix, readings, steps):
    m, n = matrix.shape

    def invert(sums):
        return jnp.where(sums > jnp.finfo(jnp.float32).eps * sums.max(), 1 / sums, 0)

    r, c = invert(matrix @ jnp.ones(n)), invert(matrix.T @ jnp.ones(m))

    def step(_, x):
        return x + c * (matrix.T @ (r * (readings - matrix @ x)))

    return jax.lax.fori_loop(0, steps, step, jnp.zeros(n))

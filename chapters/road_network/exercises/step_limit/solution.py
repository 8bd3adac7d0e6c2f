"""Rescaling keeps x in range, and leaves `x @ x` equal to 1. The estimate of λ is never too large, so this
step is never too small: stay some way below it.
"""

import jax
import jax.numpy as jnp


def step_limit(matrix, start, steps):
    def multiply(_, x):
        y = matrix @ x
        return y / jnp.linalg.norm(y)

    x = jax.lax.fori_loop(0, steps, multiply, start)
    return 2 / (x @ (matrix @ x))

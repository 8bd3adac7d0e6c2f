"""WrongValues: very small"""

import jax
import jax.numpy as jnp


def step_limit(matrix, start, steps):
    unit = lambda y: y / (jnp.linalg.norm(y) + 1e-8)
    x = jax.lax.fori_loop(0, steps, lambda _, x: unit(matrix @ x), start)
    return 2 / (x @ (matrix @ x))

"""WrongValues: still changing"""

import jax
import jax.numpy as jnp


def step_limit(matrix, start, steps):
    unit = lambda y: y / jnp.linalg.norm(y)
    x = jax.lax.fori_loop(0, min(steps, 100), lambda _, x: unit(matrix @ x), start)
    return 2 / (x @ (matrix @ x))

"""WrongValues: the factor by which a product lengthens x"""

import jax
import jax.numpy as jnp


def step_limit(matrix, start, steps):
    unit = lambda y: y / jnp.linalg.norm(y)
    x = jax.lax.fori_loop(0, steps, lambda _, x: unit(matrix @ x), start)
    return 2 / jnp.linalg.norm(matrix @ x)

"""ProgramGrows: over = steps"""

import jax.numpy as jnp


def step_limit(a, x, steps):
    unit = lambda y: y / jnp.linalg.norm(y)
    for _ in range(steps):
        x = unit(a @ x)
    return 2 * (x @ x) / (x @ (a @ x))

"""NotFinite: rescale it at every step"""

import jax


def step_limit(a, x, steps):
    x = jax.lax.fori_loop(0, steps, lambda _, x: a @ x, x)
    return 2 * (x @ x) / (x @ (a @ x))

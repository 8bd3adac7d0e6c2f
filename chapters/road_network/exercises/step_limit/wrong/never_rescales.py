"""NotFinite: float32 ends at"""

import jax


def step_limit(a, x, steps):
    x = jax.lax.fori_loop(0, steps, lambda _, x: a @ x, x)
    return 2 * (x @ x) / (x @ (a @ x))

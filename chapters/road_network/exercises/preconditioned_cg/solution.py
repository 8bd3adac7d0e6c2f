"""`while_loop` tests before it steps, so a system that is solved already is left alone. The count ends the
loop when there is no solution, and lets the caller see that it gave up.
"""

import jax
import jax.numpy as jnp


def preconditioned_cg(multiply, b, diagonal, tol, max_steps):
    def keep_going(state):
        _, r, _, steps = state
        return (jnp.linalg.norm(r) > tol * jnp.linalg.norm(b)) & (steps < max_steps)

    def step(state):
        x, r, p, steps = state
        product, old = multiply(p), r @ (r / diagonal)
        alpha = old / (p @ product)
        r = r - alpha * product
        z = r / diagonal
        return x + alpha * p, r, z + (r @ z) / old * p, steps + 1

    start = jnp.zeros_like(b), b, b / diagonal, 0
    x, _, _, steps = jax.lax.while_loop(keep_going, step, start)
    return x, steps

"""WrongValues: very small"""

import jax
import jax.numpy as jnp


def preconditioned_cg(multiply, b, diagonal, tol, max_steps):
    def keep_going(state):
        _, r, _, steps = state
        return (jnp.linalg.norm(r) > tol * jnp.linalg.norm(b) + 1e-8) & (steps < max_steps)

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

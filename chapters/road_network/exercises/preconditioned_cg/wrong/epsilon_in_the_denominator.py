"""WrongValues: very small"""

import jax
import jax.numpy as jnp


def preconditioned_cg(multiply, b, diagonal, tol, max_steps):
    def keep_going(state):
        _, r, _, steps = state
        return (jnp.linalg.norm(r) > tol * jnp.linalg.norm(b)) & (steps < max_steps)

    def step(state):
        x, r, p, steps = state
        product, old = multiply(p), r @ (r / diagonal)
        alpha = old / (p @ product + 1e-12)
        r = r - alpha * product
        return x + alpha * p, r, r / diagonal + r @ (r / diagonal) / old * p, steps + 1

    x, _, _, steps = jax.lax.while_loop(keep_going, step, (jnp.zeros_like(b), b, b / diagonal, 0))
    return x, steps

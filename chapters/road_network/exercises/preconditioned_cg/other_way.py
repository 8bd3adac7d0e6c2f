"""Preconditioning is the plain method on a rescaled system. This loop idles once it is done."""

import jax
import jax.numpy as jnp


def preconditioned_cg(multiply, b, diagonal, tol, max_steps):
    s = diagonal**-0.5

    def step(_, state):
        y, r, p, steps = state
        product = s * multiply(s * p)
        alpha = (r @ r) / (p @ product)
        new = r - alpha * product
        stepped = y + alpha * p, new, new + (new @ new) / (r @ r) * p, steps + 1
        done = jnp.sum((r / s) ** 2) <= tol**2 * (b @ b)
        return jax.lax.cond(done, lambda: state, lambda: stepped)

    y, _, _, steps = jax.lax.fori_loop(0, max_steps, step, (0 * b, s * b, s * b, 0))
    return s * y, steps

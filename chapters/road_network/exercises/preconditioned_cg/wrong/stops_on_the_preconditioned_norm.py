"""WrongValues: Test the norm of r"""

import jax
import jax.numpy as jnp


def preconditioned_cg(multiply, b, diagonal, tol, max_steps):
    z = b / diagonal
    goal = tol**2 * (b @ z)

    def step(state):
        x, r, p, rz, k = state
        Ap = multiply(p)
        alpha = rz / (p @ Ap)
        r = r - alpha * Ap
        z = r / diagonal
        return x + alpha * p, r, z + (r @ z) / rz * p, r @ z, k + 1

    x, *_, k = jax.lax.while_loop(
        lambda s: (s[3] > goal) & (s[4] < max_steps), step, (jnp.zeros_like(b), b, z, b @ z, 0)
    )
    return x, k

"""WrongValues: r and J are very small"""

import jax
import jax.numpy as jnp


def gauss_newton_step(residuals, x):
    J, r = jax.jacfwd(residuals)(x), residuals(x)
    return x - jnp.linalg.solve(J.T @ J + 1e-8 * jnp.eye(len(x)), J.T @ r)

"""Raised: J is not square"""

import jax
import jax.numpy as jnp


def gauss_newton_step(residuals, x):
    J, r = jax.jacrev(residuals)(x), residuals(x)
    return x - jnp.linalg.solve(J, r)

"""WrongValues: Newton's step"""

import jax
import jax.numpy as jnp


def gauss_newton_step(residuals, x):
    total = lambda x: jnp.sum(residuals(x) ** 2)
    return x - jnp.linalg.solve(jax.hessian(total)(x), jax.grad(total)(x))

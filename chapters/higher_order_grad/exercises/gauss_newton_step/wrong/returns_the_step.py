"""WrongValues: This is the step d"""

import jax
import jax.numpy as jnp


def gauss_newton_step(residuals, x):
    J, r = jax.jacrev(residuals)(x), residuals(x)
    return jnp.linalg.lstsq(J, -r)[0]

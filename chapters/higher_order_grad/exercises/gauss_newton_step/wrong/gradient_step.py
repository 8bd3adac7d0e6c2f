"""WrongValues: as small as it can be"""

import jax


def gauss_newton_step(residuals, x):
    J, r = jax.jacrev(residuals)(x), residuals(x)
    return x - J.T @ r

"""The Jacobian is tall, so forward mode is the cheap one. The straightened problem is a sum of squares too,
so it is always a bowl and never a saddle.
"""

import jax
import jax.numpy as jnp


def gauss_newton_step(residuals, x):
    jacobian = jax.jacfwd(residuals)(x)
    return x + jnp.linalg.lstsq(jacobian, -residuals(x))[0]

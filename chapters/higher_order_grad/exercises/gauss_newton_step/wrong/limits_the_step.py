"""WrongValues: the step is long"""

import jax
import jax.numpy as jnp


def gauss_newton_step(residuals, x):
    step = jnp.linalg.lstsq(jax.jacfwd(residuals)(x), -residuals(x))[0]
    return x + jnp.clip(step, -10, 10)

"""WrongValues: very small"""

import jax
import jax.numpy as jnp


def curve_errors(model, params, covariance, x):
    J = jax.jacfwd(model)(params, x)
    return jnp.sqrt(jnp.maximum(jnp.sum(J @ covariance * J, axis=1), 1e-10))

"""Each row of the Jacobian is the gradient at one x. No row needs another, so nothing is n × n."""

import jax
import jax.numpy as jnp


def curve_errors(model, params, covariance, x):
    jacobian = jax.jacfwd(model)(params, x)
    return jax.vmap(lambda g: jnp.sqrt(g @ covariance @ g))(jacobian)

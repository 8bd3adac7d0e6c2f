"""LargeIntermediate: work row by row"""

import jax
import jax.numpy as jnp


@jax.jit(static_argnums=0)
def curve_errors(model, params, C, x):
    J = jax.jacfwd(model)(params, x)
    return jnp.sqrt(jnp.diag(J @ C @ J.T))

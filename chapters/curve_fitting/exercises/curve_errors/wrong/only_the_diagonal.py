"""WrongValues: only the diagonal"""

import jax
import jax.numpy as jnp


@jax.jit(static_argnums=0)
def curve_errors(model, params, C, x):
    J = jax.jacfwd(model)(params, x)
    return jnp.sqrt(J**2 @ jnp.diag(C))

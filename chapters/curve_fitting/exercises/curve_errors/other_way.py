"""Write C as L Lᵀ. The columns of L are independent errors, so push each through the model with `jvp`, and
add the squares.
"""

import jax
import jax.numpy as jnp


def curve_errors(model, params, covariance, x):
    def change(direction):
        return jax.jvp(lambda p: model(p, x), (params,), (direction,))[1]

    return jnp.linalg.norm(jax.vmap(change)(jnp.linalg.cholesky(covariance).T), axis=0)

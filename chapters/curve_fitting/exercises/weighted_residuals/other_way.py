"""Give each reading its own copy of the parameters, through a `where`. On the way back, that `where`
discards a gap's NaN before the readings are added up.
"""

import jax
import jax.numpy as jnp


def weighted_residuals(model, params, x, y, sigma):
    def one(x, y, sigma):
        whole = ~jnp.isnan(x + y + sigma)
        own = jnp.where(whole, params, 0.0)
        return jnp.where(whole, (model(own, x[None])[0] - y) / sigma, 0.0)

    return jax.vmap(one)(x, y, sigma)

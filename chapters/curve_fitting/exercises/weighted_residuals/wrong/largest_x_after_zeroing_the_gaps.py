"""NotFinite: outside the range of the x given"""

import jax.numpy as jnp


def weighted_residuals(model, params, x, y, sigma):
    whole = ~jnp.isnan(x + y + sigma)
    x = jnp.where(whole, x, jnp.nan_to_num(x).max())
    return jnp.where(whole, (model(params, x) - y) / jnp.where(whole, sigma, 1.0), 0.0)

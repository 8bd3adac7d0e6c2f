"""WrongValues: very small"""

import jax.numpy as jnp


def weighted_residuals(model, params, x, y, sigma):
    whole = ~jnp.isnan(x + y + sigma)
    x = jnp.where(whole, x, jnp.nanmean(x))
    return jnp.where(whole, (model(params, x) - y) / (jnp.nan_to_num(sigma) + 1e-8), 0.0)

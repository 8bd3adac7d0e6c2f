"""This is the double `where`. The only x that you know to be harmless to someone else's model is one from
the data. `y` needs no stand-in, because no derivative depends on it.
"""

import jax.numpy as jnp


def weighted_residuals(model, params, x, y, sigma):
    whole = ~(jnp.isnan(x) | jnp.isnan(y) | jnp.isnan(sigma))
    x, sigma = jnp.where(whole, x, jnp.nanmax(x)), jnp.where(whole, sigma, 1.0)
    return jnp.where(whole, (model(params, x) - y) / sigma, 0.0)

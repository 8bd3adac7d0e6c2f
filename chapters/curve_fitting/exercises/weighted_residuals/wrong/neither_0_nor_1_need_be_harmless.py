"""NotFinite: neither 0 nor 1 need be harmless"""

import jax
import jax.numpy as jnp


@jax.jit(static_argnums=0)
def weighted_residuals(model, params, x, y, sigma):
    whole = ~jnp.isnan(x + y + sigma)
    return jnp.where(whole, (model(params, jnp.nan_to_num(x)) - y) / jnp.where(whole, sigma, 1.0), 0.0)

import jax
import jax.numpy as jnp


@jax.jit(static_argnums=0)
def weighted_residuals(model, params, x, y, sigma):
    whole = ~jnp.isnan(x + y + sigma)
    return jnp.where(
        whole,
        (model(params, jnp.nan_to_num(x, nan=jnp.nanmean(x))) - y) / jnp.nan_to_num(sigma, nan=1.0),
        0.0,
    )

import jax
import jax.numpy as jnp


def downhill_step(f, data, params, rate):
    loss, pull_back, residuals = jax.vjp(f, data, params, has_aux=True)
    return params - rate * pull_back(jnp.ones_like(loss))[1], loss, residuals

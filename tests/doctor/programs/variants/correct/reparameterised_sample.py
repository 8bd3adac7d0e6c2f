"""The gradient flows through a sample by reparameterisation, and Gumbel noise picks softly."""

import jax
import jax.numpy as jnp


def fixed():
    def objective(params, key):
        k1, k2 = jax.random.split(key)
        z = params["mean"] + jnp.exp(params["log_scale"]) * jax.random.normal(k1, (3,))
        weights = jax.nn.softmax(params["logits"] + jax.random.gumbel(k2, (3,)))
        return weights @ z**2

    params = {"mean": jnp.ones(3), "log_scale": jnp.zeros(3), "logits": jnp.zeros(3)}
    return jax.grad(objective), (params, jax.random.PRNGKey(5))

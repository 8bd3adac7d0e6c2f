"""One draw is used twice, with both signs, on purpose."""

import jax
import jax.numpy as jnp


def fixed():
    @jax.jit
    def price(key, spot):
        z = jax.random.normal(key, (64,))
        return jnp.maximum(spot * jnp.exp(0.2 * jnp.concatenate([z, -z])) - 1, 0).mean()

    return jax.value_and_grad(price, argnums=1), (jax.random.key(0), 1.0)

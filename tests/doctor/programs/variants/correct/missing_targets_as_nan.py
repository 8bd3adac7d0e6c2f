"""Missing targets are stored as NaN and are replaced before they meet the parameters."""

import jax
import jax.numpy as jnp


def fixed():
    def loss(w, x, y):
        seen = ~jnp.isnan(y)
        return jnp.sum(seen * (w * x - jnp.nan_to_num(y)) ** 2) / seen.sum()

    return jax.jit(jax.value_and_grad(loss)), (0.5, jnp.arange(3.0), jnp.array([0.1, jnp.nan, 2.2]))

"""`jnp.resize` repeats the prices to the length needed."""

import jax.numpy as jnp


def running_cost(energy, prices):
    return jnp.cumsum(energy * jnp.resize(prices, len(energy)))

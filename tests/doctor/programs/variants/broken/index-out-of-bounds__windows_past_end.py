"""The last vmapped windows start too late, so dynamic_slice shifts them back and repeats one."""

import jax
import jax.numpy as jnp
from jax import lax

KIND = "index-out-of-bounds"
SILENT = True


def broken():
    def moving_average(prices):
        def window(start):
            return lax.dynamic_slice_in_dim(prices, start, 3).mean()  # <- here

        return jax.vmap(window)(jnp.arange(prices.size))

    return moving_average, (jnp.array([1.0, 4.0, 2.0, 8.0, 5.0, 7.0]),)


def fixed():
    def moving_average(prices):
        def window(start):
            return lax.dynamic_slice_in_dim(prices, start, 3).mean()

        return jax.vmap(window)(jnp.arange(prices.size - 2))

    return moving_average, (jnp.array([1.0, 4.0, 2.0, 8.0, 5.0, 7.0]),)

"""searchsorted returns the length for a value past the last edge."""

import jax
import jax.numpy as jnp

KIND = "index-out-of-bounds"
SILENT = True


def broken():
    def postage(weight, limits, prices):
        band = jnp.searchsorted(limits, weight)
        return prices[band]  # <- here

    batch = jax.jit(jax.vmap(postage, in_axes=(0, None, None)))
    return batch, (jnp.array([0.5, 1.5, 7.0]), jnp.array([1.0, 2.0, 5.0]), jnp.array([3.0, 5.0, 9.0]))


def fixed():
    def postage(weight, limits, prices):
        band = jnp.searchsorted(limits, weight)
        return jnp.append(prices, 20.0)[band]

    batch = jax.jit(jax.vmap(postage, in_axes=(0, None, None)))
    return batch, (jnp.array([0.5, 1.5, 7.0]), jnp.array([1.0, 2.0, 5.0]), jnp.array([3.0, 5.0, 9.0]))

"""Slopes are tabulated on a grid that arange made from integers."""

import jax
import jax.numpy as jnp

KIND = "grad-integer-input"
SILENT = False


def broken():
    def slopes(n):
        return jax.vmap(jax.grad(lambda x: jnp.sin(x / 2)))(jnp.arange(n))  # <- here

    return slopes, (5,)


def fixed():
    def slopes(n):
        return jax.vmap(jax.grad(lambda x: jnp.sin(x / 2)))(jnp.arange(n, dtype=float))

    return slopes, (5,)

"""Months numbered from one make jnp.take fill December with NaN."""

import jax.numpy as jnp

KIND = "index-out-of-bounds"
SILENT = True


def broken():
    def seasonal(sales, months, factors):
        return sales * jnp.take(factors, months)  # <- here

    return seasonal, (jnp.ones(3), jnp.array([1, 6, 12]), jnp.linspace(0.8, 1.3, 12))


def fixed():
    def seasonal(sales, months, factors):
        return sales * jnp.take(factors, months - 1)

    return seasonal, (jnp.ones(3), jnp.array([1, 6, 12]), jnp.linspace(0.8, 1.3, 12))

"""A scan that runs one step too far counts the final batch twice."""

import jax.numpy as jnp
from jax import lax

SOURCE = "https://github.com/jax-ml/jax/issues/19382"
KIND = "index-out-of-bounds"
SILENT = True


def broken():
    def total_sales(weeks):
        def add_week(total, w):
            return total + weeks[w].sum(), None  # <- here

        return lax.scan(add_week, 0.0, jnp.arange(len(weeks) + 1))[0]

    return total_sales, (jnp.arange(21.0).reshape(3, 7),)


def fixed():
    def total_sales(weeks):
        def add_week(total, w):
            return total + weeks[w].sum(), None

        return lax.scan(add_week, 0.0, jnp.arange(len(weeks)))[0]

    return total_sales, (jnp.arange(21.0).reshape(3, 7),)

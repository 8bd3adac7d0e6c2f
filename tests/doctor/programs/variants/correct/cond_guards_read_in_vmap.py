"""A vmapped cond reads a table only for the indices that are in range."""

import jax
import jax.numpy as jnp
from jax import lax


def fixed():
    def price(table, item):
        return lax.cond(item < table.size, lambda: table[item], lambda: jnp.float32(0))

    return jax.vmap(price, (None, 0)), (jnp.array([2.0, 3.0, 5.0]), jnp.array([0, 7, 2]))

"""LargeIntermediate: (5000, 20000)"""

import jax.numpy as jnp


def largest_drops(volumes, cells, n):
    table = jnp.where(cells == jnp.arange(n)[:, None], volumes, 0)
    return jnp.where(table.any(axis=1), table.argmax(axis=1), -1)

"""Sort by cell, then by falling volume, keeping ties in order. Take each cell's first."""

import jax.numpy as jnp


def largest_drops(volumes, cells, n):
    order = jnp.lexsort((-volumes, cells))
    wanted = jnp.arange(n)
    first = order.at[jnp.searchsorted(cells[order], wanted)].get(mode="clip")
    return jnp.where(cells[first] == wanted, first, -1)

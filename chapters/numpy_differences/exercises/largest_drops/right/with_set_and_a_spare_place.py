# This uses `.set`, but its writes collide only in a spare place.
import jax.numpy as jnp


def largest_drops(volumes, cells, n):
    order = jnp.lexsort((-volumes, cells))
    cells = cells[order]
    first = (jnp.diff(cells, prepend=-1) != 0) & (cells >= 0) & (cells < n)
    return jnp.full(n + 1, -1).at[jnp.where(first, cells, n)].set(order)[:n]

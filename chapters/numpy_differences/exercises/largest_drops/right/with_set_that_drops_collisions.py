# This uses `.set`, but the writes that would collide miss the array.
import jax.numpy as jnp


def largest_drops(volumes, cells, n):
    order = jnp.lexsort((-volumes, cells))
    cells = cells[order]
    first = (jnp.diff(cells, prepend=-1) != 0) & (cells >= 0) & (cells < n)
    return jnp.full(n, -1).at[jnp.where(first, cells, n)].set(order, mode="drop")

"""WrongValues: exactly equal"""

import jax.numpy as jnp


def largest_drops(volumes, cells, n):
    order = jnp.argsort(cells - volumes / (2 * volumes.max()), stable=True)
    wanted = jnp.arange(n)
    first = order.at[jnp.searchsorted(cells[order], wanted)].get(mode="clip")
    return jnp.where(cells[first] == wanted, first, -1)

"""BrokenRule: which write of a `.set` wins"""

import jax.numpy as jnp


def largest_drops(volumes, cells, n):
    order = jnp.lexsort((-volumes, cells))
    cells = cells[order]
    return jnp.full(n, -1).at[cells[::-1]].set(order[::-1], wrap_negative_indices=False)

"""WrongValues: These are the largest volumes"""

import jax.numpy as jnp


def largest_drops(volumes, cells, n):
    options = dict(mode="drop", wrap_negative_indices=False)
    largest = jnp.zeros(n).at[cells].max(volumes, **options)
    return jnp.where(largest > 0, largest, -1)

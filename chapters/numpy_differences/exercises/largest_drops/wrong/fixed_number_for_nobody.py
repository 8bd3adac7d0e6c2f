"""WrongValues: 1,200 drops"""

import jax.numpy as jnp


def largest_drops(volumes, cells, n):
    options = dict(mode="drop", wrap_negative_indices=False)
    largest = jnp.zeros(n).at[cells].max(volumes, **options)
    numbers = jnp.where(volumes == largest[cells], jnp.arange(len(cells)), 999)
    first = jnp.full(n, 999).at[cells].min(numbers, **options)
    return jnp.where(first == 999, -1, first)

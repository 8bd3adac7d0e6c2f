"""WrongValues: It should miss"""

import jax.numpy as jnp


def largest_drops(volumes, cells, n):
    options = dict(mode="drop", wrap_negative_indices=True)
    largest = jnp.zeros(n).at[cells].max(volumes, **options)
    numbers = jnp.where(volumes == largest[cells], jnp.arange(len(cells)), len(cells))
    first = jnp.full(n, len(cells)).at[cells].min(numbers, **options)
    return jnp.where(first == len(cells), -1, first)

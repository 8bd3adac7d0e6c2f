"""WrongValues: starts from −1"""

import jax.numpy as jnp


def largest_drops(volumes, cells, n):
    options = dict(mode="drop", wrap_negative_indices=False)
    largest, k = jnp.zeros(n).at[cells].max(volumes, **options), jnp.arange(len(cells))
    places, dry = jnp.where(volumes == largest[cells], cells, n), jnp.full(n, -1)
    return dry.at[places].min(k, **options)

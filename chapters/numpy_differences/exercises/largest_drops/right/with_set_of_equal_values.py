# This uses `.set`, but writes that collide all carry one value.
import jax
import jax.numpy as jnp


def largest_drops(volumes, cells, n):
    options = dict(mode="drop", wrap_negative_indices=False)
    largest, k = jnp.zeros(n).at[cells].max(volumes, **options), jnp.arange(len(cells))
    places, dry = jnp.where(volumes == largest[cells], cells, n), jnp.full(n, -1)
    return dry.at[cells].set(jax.ops.segment_min(k, places, n)[cells], **options)

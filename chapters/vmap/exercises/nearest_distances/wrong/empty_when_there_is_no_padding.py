"""BrokenRule: shape (0,)"""

import jax
import jax.numpy as jnp


def nearest_distances(queries, points):
    def nearest(chunk):
        return jnp.linalg.norm(chunk[:, None] - points, axis=-1).min(axis=1)

    extra = -len(queries) % 256
    chunks = jnp.pad(queries, [(0, extra), (0, 0)]).reshape(-1, 256, queries.shape[1])
    return jax.lax.map(nearest, chunks).ravel()[:-extra]

"""A chunk's differences have 256 × 5,000 × 3 entries, under 4 million, and 20,000 queries make 78 full
chunks and a short one. Only one number for each query outlives its chunk.
"""

import jax
import jax.numpy as jnp


def nearest_distances(queries, points):
    def nearest(query):
        return jnp.linalg.norm(points - query, axis=1).min()

    return jax.lax.map(nearest, queries, batch_size=256)

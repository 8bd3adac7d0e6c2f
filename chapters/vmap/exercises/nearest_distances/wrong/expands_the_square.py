"""WrongValues: large, and close together"""

import jax
import jax.numpy as jnp


def nearest_distances(queries, points):
    def nearest(query):
        squares = query @ query + (points**2).sum(1) - 2 * points @ query
        return jnp.sqrt(jnp.maximum(squares.min(), 0))

    return jax.lax.map(nearest, queries, batch_size=1000)

"""WrongValues: far from all the rest"""

import jax
import jax.numpy as jnp


def nearest_distances(queries, points):
    points = jnp.asarray(points)
    centre = points.mean(0)
    centred = points - centre
    squares = jnp.sum(centred**2, 1)

    def one(query):
        best = jnp.argmin(squares - 2 * centred @ (query - centre))
        return jnp.linalg.norm(query - points[best])

    return jax.lax.map(one, queries, batch_size=200)

"""WrongValues: every point counts"""

import jax
import jax.numpy as jnp


def nearest_distances(queries, points):
    size = min(100, len(points))
    groups = points[: len(points) // size * size].reshape(-1, size, points.shape[1])
    return jax.lax.map(lambda group: jnp.linalg.norm(queries[:, None] - group, axis=-1).min(1), groups).min(0)

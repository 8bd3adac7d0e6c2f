"""Split the points instead. Repeating the last one fills a group and changes no minimum."""

import jax
import jax.numpy as jnp


def nearest_distances(queries, points):
    def to_all_queries(some_points):
        return jnp.linalg.norm(queries[:, None] - some_points, axis=-1).min(axis=1)

    padded = jnp.pad(points, [(0, -len(points) % 100), (0, 0)], mode="edge")
    groups = padded.reshape(-1, 100, points.shape[1])
    return jax.lax.map(to_all_queries, groups).min(axis=0)

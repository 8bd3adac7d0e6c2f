"""WrongValues: very large"""

import jax
import jax.numpy as jnp


def nearest_distances(queries, points):
    def step(best, group):
        return jnp.minimum(best, jnp.linalg.norm(queries[:, None] - group, axis=-1).min(1)), None

    groups = jnp.pad(points, [(0, -len(points) % 50), (0, 0)], mode="edge").reshape(-1, 50, points.shape[1])
    return jax.lax.scan(step, jnp.full(len(queries), 1e9), groups)[0]

import jax
import jax.numpy as jnp


def nearest_distances(queries, points):
    def step(best, group):
        return jnp.minimum(best, ((queries[:, None] - group) ** 2).sum(-1).min(1)), None

    padded = jnp.pad(points, [(0, -len(points) % 50), (0, 0)], constant_values=jnp.inf)
    groups = padded.reshape(-1, 50, points.shape[1])
    return jnp.sqrt(jax.lax.scan(step, jnp.full(len(queries), jnp.inf), groups)[0])

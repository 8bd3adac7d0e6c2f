"""BrokenRule: 20,000 sequential steps"""

import jax
import jax.numpy as jnp


def nearest_distances(q, p):
    return jax.lax.map(lambda x: jnp.linalg.norm(p - x, axis=1).min(), q)

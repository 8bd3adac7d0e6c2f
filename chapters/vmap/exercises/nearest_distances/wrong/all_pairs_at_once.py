"""LargeIntermediate: (20000, 5000, 3)"""

import jax.numpy as jnp


def nearest_distances(q, p):
    return jnp.linalg.norm(q[:, None] - p, axis=-1).min(1)

"""SequentialLoop: over = points of `ys`"""

import jax
import jax.numpy as jnp


def pairwise_distances(x, y):
    return jax.lax.map(lambda p: jnp.linalg.norm(x - p, axis=1), y).T

"""WrongShape: transposed"""

import jax.numpy as jnp


def pairwise_distances(x, y):
    return jnp.linalg.norm(x - y[:, None], axis=-1)

"""WrongValues: very small"""

import jax.numpy as jnp


def pairwise_distances(xs, ys):
    return jnp.sqrt(jnp.sum((xs[:, None] - ys) ** 2, axis=-1) + 1e-12)

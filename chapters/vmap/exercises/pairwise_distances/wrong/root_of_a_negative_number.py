"""NotFinite: the root of a negative number"""

import jax.numpy as jnp


def pairwise_distances(x, y):
    return jnp.sqrt((x**2).sum(1)[:, None] + (y**2).sum(1) - 2 * x @ y.T)

"""WrongShape: summed over all of `ys`"""

import jax
import jax.numpy as jnp


def pairwise_distances(xs, ys):
    return jax.vmap(lambda x, y: jnp.linalg.norm(x - y), in_axes=(0, None))(xs, ys)

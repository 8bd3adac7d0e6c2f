"""WrongValues: divided by the padded length"""

import jax.numpy as jnp


def ragged_means(p, n):
    return jnp.where(jnp.arange(p.shape[1]) < n[:, None], p, 0).mean(1)

"""WrongValues: however small"""

import jax.numpy as jnp


def row_normalise(a):
    return a / (a @ jnp.ones(a.shape[1]) + 1e-8)[:, None]

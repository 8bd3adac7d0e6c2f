"""WrongValues: columns sum to 1"""

import jax.numpy as jnp


def row_normalise(a):
    return a / (jnp.ones(a.shape[0]) @ a)[None, :]

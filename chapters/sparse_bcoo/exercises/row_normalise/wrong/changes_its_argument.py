"""BrokenRule: changed the `data` of the BCOO that it was given"""

import jax.numpy as jnp


def row_normalise(a):
    a.data = a.data / (a @ jnp.ones(a.shape[1]))[a.indices[:, 0]]
    return a

"""WrongValues: the matrix is 0 throughout"""

import jax.numpy as jnp


def frobenius_norm(matrix):
    return jnp.sqrt((matrix**2).sum() + 1e-8)

"""WrongType: actual has shape"""

import jax.numpy as jnp


def difference_matrix(n):
    return jnp.diff(jnp.eye(n), axis=0)

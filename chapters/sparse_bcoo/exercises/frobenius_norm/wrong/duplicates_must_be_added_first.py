"""WrongValues: Duplicates must be added first"""

import jax.numpy as jnp


def frobenius_norm(a):
    return jnp.linalg.norm(a.data)

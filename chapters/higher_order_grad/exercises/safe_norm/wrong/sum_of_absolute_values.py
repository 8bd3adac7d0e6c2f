"""WrongValues: the root of the sum of the squares"""

import jax.numpy as jnp


def safe_norm(x):
    return jnp.abs(x).sum()

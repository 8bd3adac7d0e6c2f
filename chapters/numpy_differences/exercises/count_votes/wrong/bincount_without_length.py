"""WrongShape: got no votes"""

import jax.numpy as jnp


def count_votes(v, n):
    return jnp.bincount(v)

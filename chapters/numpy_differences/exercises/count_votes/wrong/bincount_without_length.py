"""WrongShape: still needs its 0"""

import jax.numpy as jnp


def count_votes(v, n):
    return jnp.bincount(v)

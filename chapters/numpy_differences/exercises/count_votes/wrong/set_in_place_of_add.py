"""WrongValues: got only one"""

import jax.numpy as jnp


def count_votes(v, n):
    return jnp.zeros(n, int).at[v].set(1)

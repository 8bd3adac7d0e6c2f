"""WrongValues: over 255 votes"""

import jax.numpy as jnp


def count_votes(votes, n):
    return jnp.zeros(n, jnp.uint8).at[votes].add(1)

"""ProgramGrows: over = votes"""

import jax.numpy as jnp


def count_votes(votes, n):
    counts = jnp.zeros(n, int)
    for vote in votes:
        counts = counts.at[vote].add(1)
    return counts

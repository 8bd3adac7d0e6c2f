"""`add` applies one update for each vote, however often an index repeats. `n` is the result's shape, which
is why it must be static. `jnp.bincount(votes, length=n)` works in the same way.
"""

import jax.numpy as jnp


def count_votes(votes, n):
    return jnp.zeros(n, int).at[votes].add(1)

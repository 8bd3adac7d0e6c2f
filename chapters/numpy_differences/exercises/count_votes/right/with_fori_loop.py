import jax
import jax.numpy as jnp


def count_votes(votes, n):
    return jax.lax.fori_loop(0, len(votes), lambda k, c: c.at[votes[k]].add(1), jnp.zeros(n, int))

"""Compare every vote with every candidate. It needs no update, but does n times the work."""

import jax.numpy as jnp


def count_votes(votes, n):
    return (votes[:, None] == jnp.arange(n)).sum(axis=0)

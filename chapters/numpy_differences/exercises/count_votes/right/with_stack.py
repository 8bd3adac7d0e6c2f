import jax.numpy as jnp


def count_votes(v, n):
    return jnp.stack([jnp.sum(v == c) for c in range(n)])

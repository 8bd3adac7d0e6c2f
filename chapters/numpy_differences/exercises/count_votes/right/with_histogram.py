import jax.numpy as jnp


def count_votes(v, n):
    return jnp.histogram(v, jnp.arange(n + 1))[0]

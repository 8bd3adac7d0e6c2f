import jax.numpy as jnp


def count_votes(v, n):
    return jnp.diff(jnp.searchsorted(jnp.sort(v), jnp.arange(n + 1)))

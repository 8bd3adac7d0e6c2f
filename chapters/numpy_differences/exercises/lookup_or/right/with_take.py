import jax.numpy as jnp


def lookup_or(t, i, d):
    return jnp.where(i == jnp.clip(i, 0, len(t) - 1), jnp.take(t, i), d)

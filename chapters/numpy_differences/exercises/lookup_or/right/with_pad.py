import jax.numpy as jnp


def lookup_or(t, i, d):
    return jnp.pad(t, 1, constant_values=d)[jnp.clip(i + 1, 0, len(t) + 1)]

import jax.numpy as jnp


def minutes_elapsed(t):
    return jnp.cumsum(jnp.diff(t, prepend=t[0]) / 60)

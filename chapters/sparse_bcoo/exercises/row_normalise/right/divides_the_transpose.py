import jax.numpy as jnp


def row_normalise(a):
    return (a.T / (a @ jnp.ones(a.shape[1]))[None, :]).T

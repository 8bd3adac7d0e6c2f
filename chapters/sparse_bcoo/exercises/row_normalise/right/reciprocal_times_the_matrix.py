import jax.numpy as jnp


def row_normalise(a):
    return (1 / (a @ jnp.ones((a.shape[1], 1)))) * a

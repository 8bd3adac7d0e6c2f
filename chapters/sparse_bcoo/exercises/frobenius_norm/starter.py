import jax.numpy as jnp


def frobenius_norm(matrix):
    return jnp.sqrt(jnp.sum(matrix.data**2))

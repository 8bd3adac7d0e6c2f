import jax.numpy as jnp


def safe_norm(x):
    return jnp.sqrt(jnp.sum(x**2))

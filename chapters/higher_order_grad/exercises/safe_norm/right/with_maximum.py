import jax.numpy as jnp


def safe_norm(x):
    s = jnp.sum(x**2)
    return jnp.where(s > 0, jnp.sqrt(jnp.maximum(s, 1e-36)), 0)

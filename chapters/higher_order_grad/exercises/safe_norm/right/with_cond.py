import jax
import jax.numpy as jnp


def safe_norm(x):
    s = jnp.sum(x**2)
    return jax.lax.cond(s > 0, jnp.sqrt, jnp.zeros_like, s)

"""WrongValues: a threshold"""

import jax.numpy as jnp


def safe_norm(x):
    s = jnp.sum(x**2)
    return jnp.where(s > 1e-12, jnp.sqrt(jnp.where(s > 1e-12, s, 1)), 0)

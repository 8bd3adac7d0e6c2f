"""WrongValues: very large"""

import jax.numpy as jnp


def safe_norm(x):
    s = jnp.sum(x**2)
    return jnp.where(s > 0, jnp.sqrt(jnp.clip(s, 1e-36, 1e12)), 0)

"""WrongValues: A second `where`"""

import jax.numpy as jnp


def safe_norm(x):
    s = jnp.sum(x**2)
    return jnp.sqrt(jnp.where(s > 0, s, 1))

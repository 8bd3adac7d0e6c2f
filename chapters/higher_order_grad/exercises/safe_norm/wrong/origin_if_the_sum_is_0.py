"""WrongValues: treated as the origin"""

import jax.numpy as jnp


def safe_norm(x):
    s = jnp.sum(x**2)
    return jnp.where(x.sum() == 0, 0, jnp.sqrt(jnp.where(x.sum() == 0, 1, s)))

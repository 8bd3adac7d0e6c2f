"""WrongValues: treated as the origin"""

import jax.numpy as jnp


def safe_norm(x):
    nonzero = jnp.any(x < 0)
    return jnp.where(nonzero, jnp.linalg.norm(jnp.where(nonzero, x, 1.0)), 0.0)

"""WrongValues: shape (258,)"""

import jax.numpy as jnp


def safe_norm(x):
    at_origin = jnp.all(jnp.abs(x) < 1e-16)
    return jnp.where(at_origin, 0, jnp.linalg.norm(jnp.where(at_origin, 1, x)))

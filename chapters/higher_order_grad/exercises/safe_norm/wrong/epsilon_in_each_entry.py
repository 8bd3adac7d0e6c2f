"""WrongValues: A small constant"""

import jax.numpy as jnp


def safe_norm(x):
    return jnp.linalg.norm(x + 1e-8)

"""WrongValues: exactly 0"""

import jax.numpy as jnp


def safe_norm(x):
    s = jnp.sum(x**2)
    return jnp.sqrt(s + 1e-37)

"""Raised: Under `jit`"""

import jax.numpy as jnp


def safe_norm(x):
    s = jnp.sum(x**2)
    return jnp.sqrt(s) if s > 0 else 0.0

"""Raised: error = TypeError"""

import jax.numpy as jnp


def zeros_from_shapes(s):
    return {k: jnp.zeros(v) for k, v in s.items()}

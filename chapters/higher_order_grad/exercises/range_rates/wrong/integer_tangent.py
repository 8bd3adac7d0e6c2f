"""Raised: Write 1.0"""

import jax
import jax.numpy as jnp


def range_rates(path, t, microphones):
    distances = lambda t: jnp.linalg.norm(path(t) - microphones, axis=1)
    return jax.jvp(distances, (t,), (1,))[1]

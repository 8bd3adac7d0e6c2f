"""LargeIntermediate: (3000, 2000)"""

import jax.numpy as jnp


def brightest_on_ray(a, p):
    return jnp.where(a.todense() > 0, p, 0).max(1)

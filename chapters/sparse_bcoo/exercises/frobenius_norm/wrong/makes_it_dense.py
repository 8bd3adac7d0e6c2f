"""LargeIntermediate: (3000, 2000)"""

import jax.numpy as jnp


def frobenius_norm(a):
    return jnp.linalg.norm(a.todense())

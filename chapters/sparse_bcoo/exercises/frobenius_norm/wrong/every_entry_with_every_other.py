"""LargeIntermediate: every entry with every other"""

import jax.numpy as jnp


def frobenius_norm(a):
    return jnp.sqrt((a * a).sum())

"""Raised: must be a prefix"""

import jax
import jax.numpy as jnp


def take_member(b, axes, i):
    return jax.tree.map(lambda x, a: x if a is None else jnp.take(x, i, a), b, axes)

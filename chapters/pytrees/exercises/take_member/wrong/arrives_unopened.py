"""Raised: arrives unopened"""

import jax
import jax.numpy as jnp


def take_member(b, axes, i):
    return jax.tree.map(
        lambda a, x: x if a is None else jnp.take(x, i, a), axes, b, is_leaf=lambda n: n is None
    )

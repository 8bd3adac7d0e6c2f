"""JAX asks `is_leaf` before it opens anything, so each tuple reaches `jnp.zeros` whole. Without it, (2, 3)
is two leaves, and `()` is none.
"""

import jax
import jax.numpy as jnp


def zeros_from_shapes(shapes):
    return jax.tree.map(jnp.zeros, shapes, is_leaf=lambda node: isinstance(node, tuple))

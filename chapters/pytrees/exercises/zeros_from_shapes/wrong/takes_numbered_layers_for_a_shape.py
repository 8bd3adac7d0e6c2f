"""Raised: TypeError"""

import jax
import jax.numpy as jnp


def zeros_from_shapes(shapes):
    def is_shape(node):
        return node == () or (len(node) > 0 and all(isinstance(length, int) for length in node))

    return jax.tree.map(jnp.zeros, shapes, is_leaf=is_shape)

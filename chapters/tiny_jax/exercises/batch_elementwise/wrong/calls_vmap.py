"""Raised: cannot do this for you"""

import jax


def batch_elementwise(op, x, i, y, j):
    return jax.vmap(op, (i, j))(x, y)

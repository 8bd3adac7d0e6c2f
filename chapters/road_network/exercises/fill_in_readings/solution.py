"""Masking both sides removes the known rows and columns without changing a shape, and keeps the operator
symmetric. Holding even one junction also removes the freedom to add a constant.
"""

import jax
import jax.numpy as jnp


def fill_in_readings(matrix, known, readings):
    def mask(x):
        return jnp.where(known, 0, x)

    given = jnp.where(known, readings, 0)
    b = mask(-(matrix @ given))
    rest, _ = jax.scipy.sparse.linalg.cg(lambda x: mask(matrix @ mask(x)), b)
    return given + rest

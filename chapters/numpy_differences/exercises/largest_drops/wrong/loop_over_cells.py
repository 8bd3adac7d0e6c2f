"""ProgramGrows: over = cells"""

import jax.numpy as jnp


def largest_drops(volumes, cells, n):
    rows = [jnp.where(cells == cell, volumes, 0) for cell in range(n)]
    return jnp.array([jnp.where(row.any(), row.argmax(), -1) for row in rows])

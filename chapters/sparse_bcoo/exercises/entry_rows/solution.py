"""An entry's row is the number of rows that have ended before it. Equal pointers add up, which skips the
empty rows, and a pointer equal to `nse` is out of bounds, and `mode="drop"` skips it.
"""

import jax.numpy as jnp


def entry_rows(indptr, nse):
    ends = jnp.zeros(nse, int).at[indptr[1:]].add(1, mode="drop")
    return jnp.cumsum(ends)

"""WrongValues: 260 empty rows"""

import jax.numpy as jnp


def entry_rows(indptr, nse):
    ends = jnp.zeros(nse, jnp.uint8).at[indptr[1:]].add(1, mode="drop")
    return jnp.cumsum(ends, dtype=int)

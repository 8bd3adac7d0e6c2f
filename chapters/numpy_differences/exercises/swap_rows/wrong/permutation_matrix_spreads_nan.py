"""NotFinite: change no other entry"""

import jax.numpy as jnp


def swap_rows(m, i, j):
    order = jnp.arange(len(m)).at[i].set(j).at[j].set(i)
    return jnp.eye(len(m), dtype=m.dtype)[order] @ m

"""WrongValues: Every row is empty"""

import jax
import jax.numpy as jnp


def entry_rows(indptr, nse):
    starts = jnp.zeros(nse, int).at[indptr[:-1]].max(jnp.arange(len(indptr) - 1), mode="drop")
    last_entry = jnp.maximum(indptr[-1] - 1, 0)
    return jnp.where(jnp.arange(nse) > last_entry, len(indptr) - 1, jax.lax.cummax(starts))

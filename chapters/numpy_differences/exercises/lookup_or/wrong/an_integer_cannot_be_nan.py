"""WrongValues: An integer cannot be NaN"""

import jax.numpy as jnp


def lookup_or(table, indices, default):
    found = table.at[indices].get(mode="fill", wrap_negative_indices=False)
    return jnp.where(jnp.isnan(found), default, found)

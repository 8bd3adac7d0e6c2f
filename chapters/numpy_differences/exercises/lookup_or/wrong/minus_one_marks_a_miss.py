"""WrongValues: the table holds -1"""

import jax.numpy as jnp


def lookup_or(table, indices, default):
    found = table.at[indices].get(mode="fill", fill_value=-1, wrap_negative_indices=False)
    return jnp.where(found == -1, default, found)

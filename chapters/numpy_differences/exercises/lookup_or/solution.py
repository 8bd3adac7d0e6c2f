"""A bad index reads some entry of the table, which does no harm because `jnp.where` discards it. Unlike
`fill_value=`, an argument of `jnp.where` may be traced, so one compiled program serves every default.
"""

import jax.numpy as jnp


def lookup_or(table, indices, default):
    inside = (indices >= 0) & (indices < len(table))
    return jnp.where(inside, table[indices], default)

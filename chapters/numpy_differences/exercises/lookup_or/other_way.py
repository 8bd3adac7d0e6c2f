"""Store the default after the last entry, and send every bad index there."""

import jax.numpy as jnp


def lookup_or(table, indices, default):
    extended = jnp.append(table, default)
    return extended.at[jnp.where(indices < 0, len(table), indices)].get(mode="clip")

"""NotFinite: 0 × inf is nan"""

import jax
import jax.numpy as jnp


def ragged_means(padded, lengths):
    def mean(row, length):
        weights = jnp.where(jnp.arange(len(row)) < length, 1 / length, 0)
        return jnp.where(jnp.isnan(row), 0, row) @ weights

    return jax.vmap(mean)(padded, lengths)

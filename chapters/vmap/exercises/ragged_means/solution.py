"""Every row now does the same work on the same shapes, and only the mask's values differ. `jnp.where`
discards the padding, whereas multiplying a NaN by 0.0 would keep it.
"""

import jax
import jax.numpy as jnp


def ragged_means(padded, lengths):
    def mean(row, length):
        real = jnp.arange(len(row)) < length
        return jnp.where(real, row, 0).sum() / length

    return jax.vmap(mean)(padded, lengths)

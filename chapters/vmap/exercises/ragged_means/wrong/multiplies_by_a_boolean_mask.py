"""NotFinite: 0 × nan is nan"""

import jax.numpy as jnp


def ragged_means(padded, lengths):
    real = jnp.arange(padded.shape[1]) < lengths[:, None]
    return jnp.sum(padded * real, axis=1) / lengths

"""NotFinite: 0 × nan is nan"""

import jax.numpy as jnp


def ragged_means(p, n):
    return (p * (1.0 * (jnp.arange(p.shape[1]) < n[:, None]))).sum(1) / n

"""WrongShape: shape (0, 257)"""

import jax.numpy as jnp


def convolve_columns(signals, kernels):
    k = kernels.shape[1]
    return sum(jnp.roll(signals, -j, axis=0) * kernels[:, j] for j in range(k))[: -(k - 1)]

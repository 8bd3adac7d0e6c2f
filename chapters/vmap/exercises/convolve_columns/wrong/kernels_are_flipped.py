"""WrongValues: each kernel is flipped"""

import jax
import jax.numpy as jnp


def convolve_columns(signals, kernels):
    return jax.vmap(lambda signal, kernel: jnp.convolve(signal, kernel, "valid"), (1, 0), 1)(signals, kernels)

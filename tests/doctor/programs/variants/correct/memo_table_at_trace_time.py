"""A traced function caches a NumPy constant that depends only on a shape."""

import jax
import jax.numpy as jnp
import numpy as np


def fixed():
    windows = {}

    @jax.jit
    def taper(x):
        n = x.shape[-1]
        if n not in windows:
            windows[n] = np.hanning(n).astype(np.float32)
        return x * windows[n]

    return lambda x: (taper(x), taper(2 * x), taper(x[:4])), (jnp.ones(6),)

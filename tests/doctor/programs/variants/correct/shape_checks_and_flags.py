"""Python branches on shapes, dtypes and None under jit."""

import functools

import jax
import jax.numpy as jnp
import numpy as np


def fixed():
    @functools.partial(jax.jit, static_argnames="reduce")
    def norm(x, weights=None, reduce=True):
        assert x.ndim in (1, 2) and len(x) > 0
        if weights is not None and weights.size:
            x = x * weights
        x = x / np.sqrt(np.prod(x.shape))
        return x.sum() if reduce else x

    def run(x):
        return norm(x), norm(x, x), norm(x, reduce=False)

    return run, (jnp.ones((2, 3)),)

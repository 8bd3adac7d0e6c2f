"""Negative indices and a slice that overshoots are legal, as in NumPy."""

import jax
import jax.numpy as jnp


def fixed():
    @jax.jit
    def ends(x, back):
        return x[-1] + x[-back] + x[2:100].sum() + x[jnp.array([-2, 0])].sum()

    return ends, (jnp.arange(5.0), 3)

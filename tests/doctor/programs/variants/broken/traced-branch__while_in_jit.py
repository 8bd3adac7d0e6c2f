"""A Python while loop tests a traced residual under jit."""

import jax
import jax.numpy as jnp
from jax import lax

KIND = "traced-branch"
SILENT = False


def broken():
    @jax.jit
    def root(a):
        x = a
        while jnp.abs(x * x - a) > 1e-4:  # <- here
            x = 0.5 * (x + a / x)
        return x

    return root, (2.0,)


def fixed():
    @jax.jit
    def root(a):
        return lax.while_loop(lambda x: jnp.abs(x * x - a) > 1e-4, lambda x: 0.5 * (x + a / x), a)

    return root, (2.0,)

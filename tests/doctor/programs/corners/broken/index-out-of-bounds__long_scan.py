import jax.numpy as jnp
from jax import lax

SILENT = True
KIND = "index-out-of-bounds"


def broken():
    def f(x):
        return lax.fori_loop(0, 10000, lambda i, c: c + x[i + 1], 0.0)  # <- here

    return f, (jnp.ones(10000),)

import jax.numpy as jnp

SILENT = True
KIND = "index-out-of-bounds"


def broken():
    def f(x):
        return float(x[len(x)])  # <- here

    return f, (jnp.arange(3.0),)

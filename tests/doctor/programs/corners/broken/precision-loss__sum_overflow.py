import jax.numpy as jnp

SILENT = True
KIND = "precision-loss"


def broken():
    def f(x):
        return int(jnp.sum(x * x))  # <- here

    return f, (jnp.full(10, 40000),)

import jax.numpy as jnp

SILENT = True
KIND = "precision-loss"


def broken():
    def f(a):
        return jnp.array(a) + 1 - a  # <- here

    return f, (1e8,)

import jax.numpy as jnp

SILENT = True
KIND = "discarded-update"


def broken():
    def f(a):
        for row in a:
            row = row.at[0].set(1.0)  # <- here
        return a

    return f, (jnp.zeros((2, 3)),)

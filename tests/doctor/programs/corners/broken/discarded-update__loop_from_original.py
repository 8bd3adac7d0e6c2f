import jax.numpy as jnp

SILENT = True
KIND = "discarded-update"


def broken():
    def f(a):
        for i in range(3):
            b = a.at[i].set(i)  # <- here
        return b

    return f, (jnp.zeros(3),)

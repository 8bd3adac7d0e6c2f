import jax.numpy as jnp

SILENT = True
KIND = "discarded-update"


def broken():
    def put(a):
        a = a.at[0].set(1.0)  # <- here

    def f(a):
        put(a)
        return a

    return f, (jnp.zeros(3),)

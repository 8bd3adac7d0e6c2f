import jax.numpy as jnp
from jax import jit

SILENT = True
KIND = "discarded-update"


def broken():
    @jit
    def put(a, i):
        return a.at[i].set(1.0)

    def f(a):
        for i in range(2):
            put(a, i)  # <- here
        return a

    return f, (jnp.zeros(3),)

import jax.numpy as jnp
from jax import grad

SILENT = True
KIND = "index-out-of-bounds"


def broken():
    def f(w, i):
        return (w[i] ** 2).sum()  # <- here

    return grad(f), (jnp.ones(3), jnp.array([1, 3]))

import jax.numpy as jnp
from jax import grad

SILENT = True
KIND = "nan-gradient"


def broken():
    def f(a):
        w, v = jnp.linalg.eigh(a)  # <- here
        return v[0, 1] + v[0, 0]

    return grad(f), (jnp.eye(2),)

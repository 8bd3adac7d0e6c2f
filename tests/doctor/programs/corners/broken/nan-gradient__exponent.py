import jax.numpy as jnp
from jax import grad

SILENT = True
KIND = "nan-gradient"


def broken():
    def f(p, x):
        return jnp.sum(x**p)  # <- here

    return grad(f), (2.0, jnp.array([-1.0, 2.0]))

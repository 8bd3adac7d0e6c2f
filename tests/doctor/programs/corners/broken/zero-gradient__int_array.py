import jax.numpy as jnp
from jax import grad

SILENT = True
KIND = "zero-gradient"


def broken():
    def f(a):
        z = jnp.zeros(2, int).at[0].set(a)  # <- here
        return z.sum() * 1.0

    return grad(f), (1.2,)

import jax.numpy as jnp
from jax import grad

SILENT = True
KIND = "nan-gradient"


def broken():
    def f(w, y):
        r = (w - y) ** 2  # <- here
        return jnp.nansum(r)

    return grad(f), (1.0, jnp.array([1.0, jnp.nan]))

import jax.numpy as jnp
from jax import grad, lax

SILENT = True
KIND = "nan-gradient"


def broken():
    def f(k):
        def b(c, x):
            return c + (k * x) ** 0.5, None  # <- here

        return lax.scan(b, 0.0, jnp.arange(3.0))[0]

    return grad(f), (1.0,)

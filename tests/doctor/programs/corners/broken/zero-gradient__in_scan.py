import jax.numpy as jnp
from jax import grad, lax

SILENT = True
KIND = "zero-gradient"


def broken():
    def f(a):
        def b(c, x):
            return c + jnp.round(a * x), None  # <- here

        return lax.scan(b, 0.0, jnp.arange(3.0))[0]

    return grad(f), (1.2,)

import jax.numpy as jnp
from jax import lax

SILENT = True
KIND = "leaked-tracer"


def broken():
    def f(xs):
        h = []

        def b(c, x):
            h.append(c)  # <- here
            return c + x, None

        return lax.scan(b, 0.0, xs)[0], h

    return f, (jnp.ones(3),)

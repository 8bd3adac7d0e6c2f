import jax.numpy as jnp
from jax import grad, jit, lax
from jax import random as R

KIND = "key-reuse"
SILENT = True


def broken():
    def f(k, x):
        def b(h, _):
            return h * R.bernoulli(k, 0.9, h.shape), None  # <- here

        return lax.scan(b, x, length=3)[0].sum()

    return jit(grad(f, 1)), (R.key(0), jnp.ones(3))


def fixed():
    def f(k, x):
        def b(h, _):
            return h, None

        return lax.scan(b, x, length=3)[0].sum()

    return jit(grad(f, 1)), (R.key(0), jnp.ones(3))

import jax.numpy as jnp
from jax import lax

SILENT = True
KIND = "stale-capture"


def broken():
    k = 1.0

    def body(c, x):
        return c + k * x, None  # <- here

    def run(xs):
        nonlocal k
        a = lax.scan(body, 0.0, xs)
        k = 2.0
        return a, lax.scan(body, 0.0, xs)

    return run, (jnp.ones(3),)

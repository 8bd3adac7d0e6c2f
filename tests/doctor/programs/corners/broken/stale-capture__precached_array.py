import jax.numpy as jnp
from jax import jit

SILENT = True
KIND = "stale-capture"


def broken():
    w = jnp.ones(3)

    @jit
    def f(x):
        y = x + 1
        return y @ w  # <- here

    f(jnp.ones(3))
    w = w * 2
    return f, (jnp.ones(3),)

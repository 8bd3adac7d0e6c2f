import jax.numpy as jnp
from jax import jit

SILENT = True
KIND = "unrolled-loop"


def broken():
    @jit
    def f(x):
        return sum(x)  # <- here

    return f, (jnp.ones(100),)

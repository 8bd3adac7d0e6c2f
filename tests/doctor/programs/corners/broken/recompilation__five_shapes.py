import jax.numpy as jnp
from jax import jit

SILENT = True
KIND = "recompilation"


def broken():
    g = jit(lambda x: x.sum())

    def f():
        return [g(jnp.ones(n)) for n in range(1, 7)]  # <- here

    return f, ()

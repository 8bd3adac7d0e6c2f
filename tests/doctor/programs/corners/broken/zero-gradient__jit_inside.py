import jax.numpy as jnp
from jax import grad, jit

SILENT = True
KIND = "zero-gradient"


def broken():
    @jit
    def f(p):
        return jnp.floor(p["a"]) * p["b"]  # <- here

    return grad(f), ({"a": 1.5, "b": 2.0},)

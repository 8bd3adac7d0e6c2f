import jax.numpy as jnp
from jax import jit

SILENT = True
KIND = "index-out-of-bounds"


def broken():
    def f(x):
        return jnp.zeros(4).at[(x * 4).astype(int)].add(1)  # <- here

    return jit(f), (jnp.array([0.1, 1.0]),)

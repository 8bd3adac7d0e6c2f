import jax
import jax.numpy as jnp
from jax import jit, vmap

SILENT = True
KIND = "key-reuse"


def broken():
    def g(key, x):
        return x + jax.random.normal(key)  # <- here

    return jit(vmap(g, (None, 0))), (jax.random.key(0), jnp.ones(3))

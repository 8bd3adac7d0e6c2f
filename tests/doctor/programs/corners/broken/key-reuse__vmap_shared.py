import jax
import jax.numpy as jnp
from jax import vmap

SILENT = True
KIND = "key-reuse"


def broken():
    def f(key, xs):
        return vmap(lambda x: x + jax.random.normal(key))(xs)  # <- here

    return f, (jax.random.key(0), jnp.ones(3))

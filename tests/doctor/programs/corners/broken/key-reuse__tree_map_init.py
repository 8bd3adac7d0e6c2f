import jax
import jax.numpy as jnp

SILENT = True
KIND = "key-reuse"


def broken():
    def f(key, p):
        return jax.tree.map(lambda item: jax.random.normal(key, item.shape), p)  # <- here

    return f, (jax.random.key(0), [jnp.ones(2), jnp.ones(3)])

import jax
import jax.numpy as jnp

SILENT = True
KIND = "zero-gradient"


def broken():
    def f(item, key):
        a = jax.random.categorical(key, item)  # <- here
        return jnp.array([1.0, 2.0])[a]

    return jax.value_and_grad(f), (jnp.zeros(2), jax.random.key(0))

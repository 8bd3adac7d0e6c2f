import jax
import jax.numpy as jnp


def fixed():
    def f(x, key):
        return x * jax.random.normal(key, x.shape)

    return jax.jacfwd(f), (jnp.ones(3), jax.random.key(0))

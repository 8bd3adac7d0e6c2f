import jax.numpy as jnp
from jax import grad


def fixed():
    def f(x):
        i = jnp.floor(x).astype(int)
        t = jnp.arange(5.0)
        return t[i] * (1 - (x - i)) + t[i + 1] * (x - i)

    return grad(f), (1.5,)

import jax.numpy as jnp
from jax import grad


def fixed():
    def f(x):
        g = grad(lambda x: jnp.sqrt(x).sum())(x)
        return jnp.nan_to_num(g, posinf=0)

    return f, (jnp.arange(3.0),)

import jax.numpy as jnp
from jax import grad, jit, vmap

SILENT = True
KIND = "zero-gradient"


def broken():
    def one(t, x):
        return jnp.where(x > t, x, 0.0)  # <- here

    return jit(grad(lambda t, x: vmap(one, (None, 0))(t, x).sum())), (0.5, jnp.arange(3.0))

import jax.numpy as jnp
from jax import grad

SILENT = True
KIND = "nan-gradient"


def broken():
    def f(p):
        return -jnp.sum(jnp.where(p > 0, p * jnp.log(p), 0))  # <- here

    return grad(f), (jnp.array([0.0, 1.0]),)

import jax
import jax.numpy as jnp

SILENT = True
KIND = "nan-gradient"


def broken():
    def f(x):
        return jnp.sum(jnp.abs(x) ** 1.5)  # <- here

    return jax.hessian(f), (jnp.array([0.0, 2.0]),)

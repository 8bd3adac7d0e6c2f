import jax.numpy as jnp
from jax import grad, jit

KIND = "index-out-of-bounds"
SILENT = True


def broken():
    def f(e, y):
        z = e[y]  # <- here
        return jnp.where(z > 0, z, 0.1 * z).sum()

    return jit(grad(f)), (jnp.ones((3, 2)), jnp.array([1, 3]))


def fixed():
    def f(e, y):
        z = e[y - 1]
        return jnp.where(z > 0, z, 0.1 * z).sum()

    return jit(grad(f)), (jnp.ones((3, 2)), jnp.array([1, 3]))

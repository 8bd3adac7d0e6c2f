import jax.numpy as jnp
from jax import grad, jit


def fixed():
    def inner(w, x):
        return ((w * x - 1) ** 2).sum()

    def outer(w, x):
        d = 0.1 * jnp.sign(grad(inner, 1)(w, x))
        return inner(w, x + d)

    return jit(grad(outer)), (jnp.ones(2), jnp.arange(2.0))

"""A while_loop is differentiated in reverse through an implicit rule."""

import jax
import jax.numpy as jnp
from jax import lax


def fixed():
    @jax.custom_vjp
    def root(a):
        return lax.while_loop(lambda x: jnp.abs(x * x - a) > 1e-5, lambda x: (x + a / x) / 2, a)

    def forward(a):
        x = root(a)
        return x, x

    root.defvjp(forward, lambda x, g: (g / (2 * x),))
    return jax.jit(jax.value_and_grad(root)), (2.0,)

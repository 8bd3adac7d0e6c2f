"""An Optax loss returns one value per example and is never averaged."""

import jax
import jax.numpy as jnp
import optax

KIND = "grad-non-scalar"
SILENT = False


def broken():
    def loss(w, x, y):
        return optax.l2_loss(x @ w, y)  # <- here

    return jax.jit(jax.grad(loss)), (jnp.ones(2), jnp.arange(6.0).reshape(3, 2), jnp.zeros(3))


def fixed():
    def loss(w, x, y):
        return optax.l2_loss(x @ w, y).mean()

    return jax.jit(jax.grad(loss)), (jnp.ones(2), jnp.arange(6.0).reshape(3, 2), jnp.zeros(3))

"""Zeroing negative activations through a mask fails under value_and_grad."""

import jax
import jax.numpy as jnp

KIND = "item-assignment"
SILENT = False


def broken():
    def loss(w, x):
        h = x @ w
        h[h < 0] = 0.0  # <- here
        return jnp.mean(h**2)

    return jax.value_and_grad(loss), (jnp.array([1.0, -0.5]), jnp.array([[1.0, 4.0], [2.0, 1.0]]))


def fixed():
    def loss(w, x):
        h = x @ w
        h = jnp.where(h < 0, 0.0, h)
        return jnp.mean(h**2)

    return jax.value_and_grad(loss), (jnp.array([1.0, -0.5]), jnp.array([[1.0, 4.0], [2.0, 1.0]]))

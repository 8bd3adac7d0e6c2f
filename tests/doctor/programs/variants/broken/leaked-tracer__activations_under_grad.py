"""A layer keeps its activations on self during grad, and nobody has read them yet."""

import jax
import jax.numpy as jnp

KIND = "leaked-tracer"
SILENT = True


def broken():
    class Layer:
        activations = None

        def loss(self, w, x):
            self.activations = jnp.tanh(x @ w)  # <- here
            return jnp.sum(self.activations**2)

    layer = Layer()

    def step(w, x):
        g = jax.grad(layer.loss)(w, x)
        return w - 0.1 * g

    return step, (jnp.array([0.3, -0.2]), jnp.eye(2))


def fixed():
    class Layer:
        activations = None

        def loss(self, w, x):
            activations = jnp.tanh(x @ w)
            return jnp.sum(activations**2), activations

    layer = Layer()

    def step(w, x):
        g, layer.activations = jax.grad(layer.loss, has_aux=True)(w, x)
        return w - 0.1 * g

    return step, (jnp.array([0.3, -0.2]), jnp.eye(2))

"""A threshold reaches the loss only through a comparison."""

import jax
import jax.numpy as jnp

KIND = "zero-gradient"
SILENT = True


def broken():
    def mistakes(threshold, scores, labels):
        predicted = (scores > threshold).astype(float)  # <- here
        return jnp.mean((predicted - labels) ** 2)

    return jax.value_and_grad(mistakes), (0.5, jnp.array([0.2, 0.4, 0.9]), jnp.array([0.0, 1.0, 1.0]))


def fixed():
    def mistakes(threshold, scores, labels):
        predicted = jax.nn.sigmoid(10 * (scores - threshold))
        return jnp.mean((predicted - labels) ** 2)

    return jax.value_and_grad(mistakes), (0.5, jnp.array([0.2, 0.4, 0.9]), jnp.array([0.0, 1.0, 1.0]))

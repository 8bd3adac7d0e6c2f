"""The argnums of a gradient take in the class labels along with the weights and bias."""

import jax
import jax.numpy as jnp
import optax

KIND = "grad-integer-input"
SILENT = False


def broken():
    def loss(w, b, labels):
        return optax.softmax_cross_entropy_with_integer_labels(w + b, labels).mean()

    def gradients(w, b, labels):
        return jax.grad(  # <- here
            loss,
            argnums=(1, 2),
        )(w, b, labels)

    return gradients, (jnp.eye(2), jnp.zeros(2), jnp.array([1, 0]))


def fixed():
    def loss(w, b, labels):
        return optax.softmax_cross_entropy_with_integer_labels(w + b, labels).mean()

    def gradients(w, b, labels):
        return jax.grad(
            loss,
            argnums=(0, 1),
        )(w, b, labels)

    return gradients, (jnp.eye(2), jnp.zeros(2), jnp.array([1, 0]))

"""A loss computed from the predicted class has an all-zero gradient."""

import jax
import jax.numpy as jnp

SOURCE = "https://github.com/google-deepmind/dm-haiku/issues/442"
KIND = "zero-gradient"
SILENT = True


def broken():
    def loss(w, leaves, species):
        guess = jnp.argmax(leaves @ w, axis=1)  # <- here
        return jnp.mean((guess - species) ** 2.0)

    return jax.grad(loss), (jnp.eye(2), jnp.array([[1.0, 0.2], [0.3, 1.0]]), jnp.array([1, 0]))


def fixed():
    def loss(w, leaves, species):
        log_p = jax.nn.log_softmax(leaves @ w)
        return -jnp.mean(log_p[jnp.arange(len(species)), species])

    return jax.grad(loss), (jnp.eye(2), jnp.array([[1.0, 0.2], [0.3, 1.0]]), jnp.array([1, 0]))

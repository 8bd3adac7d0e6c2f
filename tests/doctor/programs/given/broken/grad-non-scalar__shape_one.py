"""A model with a single output of shape (1,) is refused by grad."""

import jax
import jax.numpy as jnp

SOURCE = "https://github.com/patrick-kidger/equinox/issues/213"
KIND = "grad-non-scalar"
SILENT = False


def broken():
    def rent(features):
        weights = jnp.array([[12.0, 80.0]])
        return jax.nn.softplus(weights @ features)  # <- here

    return jax.grad(rent), (jnp.array([45.0, 2.0]),)


def fixed():
    def rent(features):
        weights = jnp.array([[12.0, 80.0]])
        return jax.nn.softplus(weights @ features)[0]

    return jax.grad(rent), (jnp.array([45.0, 2.0]),)

"""The default in_axes tries to map over a scalar temperature."""

import jax
import jax.numpy as jnp
from jax import vmap

KIND = "vmap-axes"
SILENT = False


def broken():
    def soften(logits, temperature):
        return jax.nn.softmax(logits / temperature)

    batched = vmap(soften)  # <- here
    return batched, (jnp.arange(6.0).reshape(2, 3), 0.7)


def fixed():
    def soften(logits, temperature):
        return jax.nn.softmax(logits / temperature)

    batched = vmap(soften, in_axes=(0, None))
    return batched, (jnp.arange(6.0).reshape(2, 3), 0.7)

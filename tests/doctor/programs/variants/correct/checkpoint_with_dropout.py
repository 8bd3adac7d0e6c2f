"""A checkpointed block draws its dropout mask again in the backward pass."""

import jax
import jax.numpy as jnp


def fixed():
    @jax.checkpoint
    def block(w, x, key):
        keep = jax.random.bernoulli(key, 0.8, x.shape)
        return jnp.where(keep, jnp.tanh(w * x) / 0.8, 0.0)

    def loss(w, x, key):
        for sub in jax.random.split(key, 2):
            x = block(w, x, sub)
        return jnp.sum(x**2)

    return jax.value_and_grad(loss), (0.7, jnp.linspace(0.1, 1, 8), jax.random.key(0))

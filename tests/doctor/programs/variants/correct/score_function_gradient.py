"""A policy samples its actions but gets its gradient through their log-probabilities."""

import jax
import jax.numpy as jnp


def fixed():
    def surrogate(logits, key):
        actions = jax.random.categorical(key, logits, shape=(16,))
        rewards = jnp.array([1.0, 0.0, 3.0])[actions]
        return -jnp.mean(rewards * jax.nn.log_softmax(logits)[actions])

    return jax.grad(surrogate), (jnp.zeros(3), jax.random.key(1))

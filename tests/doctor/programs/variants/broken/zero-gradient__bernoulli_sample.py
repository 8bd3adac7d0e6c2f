"""A probability reaches the payoff only through Bernoulli samples."""

import jax
import jax.numpy as jnp

KIND = "zero-gradient"
SILENT = True


def broken():
    def payoff(logit, key):
        sold = jax.random.bernoulli(key, jax.nn.sigmoid(logit), (32,))  # <- here
        return jnp.mean(5.0 * sold - 1.0)

    return jax.grad(payoff), (0.3, jax.random.key(0))


def fixed():
    def payoff(logit, key):
        sold = jax.nn.sigmoid((logit + jax.random.logistic(key, (32,))) / 0.5)
        return jnp.mean(5.0 * sold - 1.0)

    return jax.grad(payoff), (0.3, jax.random.key(0))

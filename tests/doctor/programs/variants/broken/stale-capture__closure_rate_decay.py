"""A training driver halves a learning rate that the jitted step captured on its first call."""

import jax
import jax.numpy as jnp

KIND = "stale-capture"
SILENT = True


def broken():
    def train(w):
        rate = 0.4

        @jax.jit
        def step(w):
            g = jax.grad(lambda w: jnp.sum((w - 3) ** 2))(w)
            return w - rate * g  # <- here

        for _ in range(4):
            w = step(w)
            rate *= 0.5
        return w

    return train, (jnp.zeros(2),)


def fixed():
    def train(w):
        rate = 0.4

        @jax.jit
        def step(w, rate):
            g = jax.grad(lambda w: jnp.sum((w - 3) ** 2))(w)
            return w - rate * g

        for _ in range(4):
            w = step(w, rate)
            rate *= 0.5
        return w

    return train, (jnp.zeros(2),)

"""A helper that advances a global key is called under jit and then outside it."""

import jax
import jax.numpy as jnp

KIND = "leaked-tracer"
SILENT = False


def broken():
    def next_key():
        global KEY
        KEY, sub = jax.random.split(KEY)  # <- here
        return sub

    @jax.jit
    def noisy(x):
        return x + jax.random.normal(next_key(), x.shape)

    def experiment(x):
        global KEY
        KEY = jax.random.key(0)
        return noisy(x), jax.random.uniform(next_key())

    return experiment, (jnp.zeros(3),)


def fixed():
    @jax.jit
    def noisy(x, key):
        return x + jax.random.normal(key, x.shape)

    def experiment(x):
        first, second = jax.random.split(jax.random.key(0))
        return noisy(x, first), jax.random.uniform(second)

    return experiment, (jnp.zeros(3),)

"""The step number is marked static, so every step compiles again."""

from functools import partial

import jax
import jax.numpy as jnp

KIND = "recompilation"
SILENT = True


def broken():
    @partial(jax.jit, static_argnames="t")  # <- here
    def anneal(x, t):
        return x - jnp.sin(x) / (1 + t)

    def run(x):
        for t in range(12):
            x = anneal(x, t)
        return x

    return run, (jnp.ones(3),)


def fixed():
    @jax.jit
    def anneal(x, t):
        return x - jnp.sin(x) / (1 + t)

    def run(x):
        for t in range(12):
            x = anneal(x, t)
        return x

    return run, (jnp.ones(3),)

"""A SimpleNamespace of arrays is handed to a jitted function."""

import jax
import jax.numpy as jnp

KIND = "not-a-pytree"
SILENT = False


def broken():
    from types import SimpleNamespace as Batch

    error = jax.jit(lambda w, batch: jnp.mean((w * batch.x - batch.y) ** 2))

    def evaluate(w):
        batch = Batch(x=jnp.arange(3.0), y=jnp.ones(3))
        return error(w, batch)  # <- here

    return evaluate, (0.5,)


def fixed():
    from collections import namedtuple

    Batch = namedtuple("Batch", "x y")

    error = jax.jit(lambda w, batch: jnp.mean((w * batch.x - batch.y) ** 2))

    def evaluate(w):
        batch = Batch(x=jnp.arange(3.0), y=jnp.ones(3))
        return error(w, batch)

    return evaluate, (0.5,)

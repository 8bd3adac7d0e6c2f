"""The previous value starts as None and becomes an array."""

import jax.numpy as jnp
from jax import lax

KIND = "carry-mismatch"
SILENT = False


def broken():
    def changes(xs):
        def step(previous, x):
            return x, (0.0 if previous is None else x - previous)

        return lax.scan(step, None, xs)[1]  # <- here

    return changes, (jnp.arange(4.0),)


def fixed():
    def changes(xs):
        def step(previous, x):
            return x, (0.0 if previous is None else x - previous)

        return lax.scan(step, xs[0], xs)[1]

    return changes, (jnp.arange(4.0),)

"""A string option passed to a jitted function is rejected."""

from functools import partial

import jax
import jax.numpy as jnp

SOURCE = "https://github.com/jax-ml/jax/pull/23860"
KIND = "not-a-pytree"
SILENT = False


def broken():
    @jax.jit  # <- here
    def to_metres(length, unit):
        return length * {"ft": 0.3048, "yd": 0.9144}[unit]

    return to_metres, (jnp.array([3.0, 10.0]), "ft")


def fixed():
    @partial(jax.jit, static_argnames="unit")
    def to_metres(length, unit):
        return length * {"ft": 0.3048, "yd": 0.9144}[unit]

    return to_metres, (jnp.array([3.0, 10.0]), "ft")

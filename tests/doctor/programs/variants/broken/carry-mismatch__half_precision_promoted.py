"""A bfloat16 state is promoted by float32 weights."""

import jax
import jax.numpy as jnp
from jax import lax

KIND = "carry-mismatch"
SILENT = False


def broken():
    def recur(w, xs):
        def cell(h, x):
            return jnp.tanh(w @ h + x), None  # <- here

        return lax.scan(cell, jnp.zeros(2, jnp.bfloat16), xs)[0]

    return jax.jit(recur), (jnp.eye(2), jnp.ones((3, 2)))


def fixed():
    def recur(w, xs):
        def cell(h, x):
            return jnp.tanh(w @ h + x).astype(h.dtype), None

        return lax.scan(cell, jnp.zeros(2, jnp.bfloat16), xs)[0]

    return jax.jit(recur), (jnp.eye(2), jnp.ones((3, 2)))

"""A column-shaped bias broadcasts the state of a while_loop into a matrix."""

import jax.numpy as jnp
from jax import lax

KIND = "carry-mismatch"
SILENT = False


def broken():
    class Network:
        def settle(self, x, bias):
            def update(state):
                n, h = state
                return n + 1, jnp.tanh(0.5 * h + bias)  # <- here

            return lax.while_loop(lambda s: s[0] < 10, update, (0, x))[1]

    return Network().settle, (jnp.zeros(3), jnp.ones((3, 1)))


def fixed():
    class Network:
        def settle(self, x, bias):
            def update(state):
                n, h = state
                return n + 1, jnp.tanh(0.5 * h + bias[:, 0])

            return lax.while_loop(lambda s: s[0] < 10, update, (0, x))[1]

    return Network().settle, (jnp.zeros(3), jnp.ones((3, 1)))

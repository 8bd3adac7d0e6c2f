"""Each sequence is unrolled to its own length, and the batch loss is differentiated."""

import jax
import jax.numpy as jnp
from jax import lax

KIND = "reverse-while"
SILENT = False


def broken():
    class Cell:
        def encode(self, w, tokens, length):
            def read(t, h):
                return jnp.tanh(w * h + tokens[t])

            return lax.fori_loop(0, length, read, 0.0)  # <- here

    def loss(w, batch, lengths):
        return jax.vmap(Cell().encode, (None, 0, 0))(w, batch, lengths).mean()

    return jax.value_and_grad(loss), (0.5, jnp.ones((2, 4)), jnp.array([2, 4]))


def fixed():
    class Cell:
        def encode(self, w, tokens, length):
            def read(t, h):
                return jnp.where(t < length, jnp.tanh(w * h + tokens[t]), h)

            return lax.fori_loop(0, len(tokens), read, 0.0)

    def loss(w, batch, lengths):
        return jax.vmap(Cell().encode, (None, 0, 0))(w, batch, lengths).mean()

    return jax.value_and_grad(loss), (0.5, jnp.ones((2, 4)), jnp.array([2, 4]))

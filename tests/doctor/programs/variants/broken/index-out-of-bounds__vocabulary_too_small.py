"""An embedding table with no row for the highest token reads the previous row under value_and_grad."""

import jax
import jax.numpy as jnp

KIND = "index-out-of-bounds"
SILENT = True


def broken():
    def loss(table, tokens):
        vectors = table[tokens]  # <- here
        return jnp.mean((vectors.sum(-1) - 1) ** 2)

    tokens = jnp.array([0, 3, 5, 1])
    rows = int(tokens.max())
    return jax.jit(jax.value_and_grad(loss)), (jnp.linspace(0, 1, 2 * rows).reshape(rows, 2), tokens)


def fixed():
    def loss(table, tokens):
        vectors = table[tokens]
        return jnp.mean((vectors.sum(-1) - 1) ** 2)

    tokens = jnp.array([0, 3, 5, 1])
    rows = int(tokens.max()) + 1
    return jax.jit(jax.value_and_grad(loss)), (jnp.linspace(0, 1, 2 * rows).reshape(rows, 2), tokens)

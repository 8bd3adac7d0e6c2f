"""A list comprehension applies a model to each example under jit."""

import jax
import jax.numpy as jnp

KIND = "unrolled-loop"
SILENT = True


def broken():
    def score(w, x):
        return jnp.tanh(w @ x)

    @jax.jit
    def scores(w, batch):
        return jnp.stack([score(w, x) for x in batch])  # <- here

    return scores, (jnp.ones(2), jnp.linspace(0, 1, 300).reshape(150, 2))


def fixed():
    def score(w, x):
        return jnp.tanh(w @ x)

    @jax.jit
    def scores(w, batch):
        return jax.vmap(score, (None, 0))(w, batch)

    return scores, (jnp.ones(2), jnp.linspace(0, 1, 300).reshape(150, 2))

"""A key is folded with the epoch but not the batch, so batches share a mask."""

import jax
import jax.numpy as jnp

KIND = "key-reuse"
SILENT = True


def broken():
    @jax.jit
    def drop(key, x):
        return x * jax.random.bernoulli(key, 0.5, x.shape)

    def train(key, batches):
        total = 0.0
        for epoch in range(2):
            for n, batch in enumerate(batches):
                total += drop(jax.random.fold_in(key, epoch), batch).sum()  # <- here
        return total

    return train, (jax.random.PRNGKey(1), jnp.ones((3, 8)))


def fixed():
    @jax.jit
    def drop(key, x):
        return x * jax.random.bernoulli(key, 0.5, x.shape)

    def train(key, batches):
        total = 0.0
        for epoch in range(2):
            for n, batch in enumerate(batches):
                total += drop(jax.random.fold_in(key, 3 * epoch + n), batch).sum()
        return total

    return train, (jax.random.PRNGKey(1), jnp.ones((3, 8)))

"""There is one key for each feature instead of one for each row."""

import jax
import jax.numpy as jnp

KIND = "vmap-axes"
SILENT = False


def broken():
    def jitter(key, row):
        return row + jax.random.normal(key, row.shape)

    @jax.jit
    def augment(key, rows):
        keys = jax.random.split(key, rows.shape[1])
        return jax.vmap(jitter)(keys, rows)  # <- here

    return augment, (jax.random.key(0), jnp.ones((5, 3)))


def fixed():
    def jitter(key, row):
        return row + jax.random.normal(key, row.shape)

    @jax.jit
    def augment(key, rows):
        keys = jax.random.split(key, rows.shape[0])
        return jax.vmap(jitter)(keys, rows)

    return augment, (jax.random.key(0), jnp.ones((5, 3)))

"""Splitting the same parent key twice puts every tree on the diagonal of the field."""

import jax

SOURCE = "https://github.com/dunnolab/xland-minigrid/issues/42"
KIND = "key-reuse"
SILENT = True


def broken():
    @jax.jit
    def plant(key):
        east = jax.vmap(jax.random.uniform)(jax.random.split(key, 4))
        north = jax.vmap(jax.random.uniform)(jax.random.split(key, 4))  # <- here
        return east, north

    return plant, (jax.random.key(2),)


def fixed():
    @jax.jit
    def plant(key):
        east_key, north_key = jax.random.split(key)
        east = jax.vmap(jax.random.uniform)(jax.random.split(east_key, 4))
        north = jax.vmap(jax.random.uniform)(jax.random.split(north_key, 4))
        return east, north

    return plant, (jax.random.key(2),)

"""A helper builds its key from the same seed on every call, so all layers start out identical."""

import jax.random as jr

KIND = "key-reuse"
SILENT = True


def broken():
    def init_layer(n):
        return jr.normal(jr.PRNGKey(0), (n, n))  # <- here

    def init_network():
        return [init_layer(2) for _ in range(3)]

    return init_network, ()


def fixed():
    def init_layer(key, n):
        return jr.normal(key, (n, n))

    def init_network():
        return [init_layer(key, 2) for key in jr.split(jr.PRNGKey(0), 3)]

    return init_network, ()

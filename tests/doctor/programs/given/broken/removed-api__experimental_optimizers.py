"""Importing the optimizers module from its old location fails."""

import jax.numpy as jnp

SOURCE = "https://github.com/probml/probml-utils/issues/33"
KIND = "removed-api"
SILENT = False


def broken():
    def one_step(w):
        from jax.experimental import optimizers  # <- here

        init, update, read = optimizers.sgd(0.1)
        return read(update(0, 2 * w, init(w)))

    return one_step, (jnp.ones(2),)


def fixed():
    def one_step(w):
        from jax.example_libraries import optimizers

        init, update, read = optimizers.sgd(0.1)
        return read(update(0, 2 * w, init(w)))

    return one_step, (jnp.ones(2),)

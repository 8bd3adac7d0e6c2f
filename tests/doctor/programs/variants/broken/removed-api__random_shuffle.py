"""A data loader calls the removed random.shuffle."""

import jax
import jax.numpy as jnp

KIND = "removed-api"
SILENT = False


def broken():
    from jax import random as jrandom

    @jax.jit
    def order(key, rows):
        return jrandom.shuffle(key, rows)  # <- here

    return order, (jrandom.key(0), jnp.arange(5))


def fixed():
    from jax import random as jrandom

    @jax.jit
    def order(key, rows):
        return jrandom.permutation(key, rows)

    return order, (jrandom.key(0), jnp.arange(5))

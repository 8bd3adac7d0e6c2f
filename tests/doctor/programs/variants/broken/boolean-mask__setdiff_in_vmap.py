"""The set difference of two traced arrays has no fixed size."""

import jax
import jax.numpy as jnp

KIND = "boolean-mask"
SILENT = False


def broken():
    def first_free(taken):
        free = jnp.setdiff1d(jnp.arange(5), taken)  # <- here
        return free[0]

    return jax.vmap(first_free), (jnp.array([[0, 1], [0, 3]]),)


def fixed():
    def first_free(taken):
        free = jnp.setdiff1d(jnp.arange(5), taken, size=5)
        return free[0]

    return jax.vmap(first_free), (jnp.array([[0, 1], [0, 3]]),)

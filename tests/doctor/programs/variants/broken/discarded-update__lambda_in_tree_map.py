"""Updates are mapped over a tree, and the new tree is dropped."""

import jax
import jax.numpy as jnp

KIND = "discarded-update"
SILENT = True


def broken():
    @jax.jit
    def prune(params):
        jax.tree.map(lambda w: w.at[0].multiply(0.0), params)  # <- here
        return params

    return prune, ({"a": jnp.ones(3), "b": jnp.ones(2)},)


def fixed():
    @jax.jit
    def prune(params):
        params = jax.tree.map(lambda w: w.at[0].multiply(0.0), params)
        return params

    return prune, ({"a": jnp.ones(3), "b": jnp.ones(2)},)

"""A NumPy call hidden in a lambda passed to tree.map fails under jit."""

import jax
import jax.numpy as jnp
import numpy as np

SOURCE = "https://github.com/dfm/tinygp/issues/85"
KIND = "numpy-on-tracer"
SILENT = False


def broken():
    @jax.jit
    def daily_changes(prices):
        return jax.tree.map(lambda p: np.diff(p), prices)  # <- here

    return daily_changes, ({"tea": jnp.array([2.0, 3.0, 2.5]), "rice": jnp.ones(3)},)


def fixed():
    @jax.jit
    def daily_changes(prices):
        return jax.tree.map(lambda p: jnp.diff(p), prices)

    return daily_changes, ({"tea": jnp.array([2.0, 3.0, 2.5]), "rice": jnp.ones(3)},)

"""A helper tests for the old DeviceArray type."""

import jax
import jax.numpy as jnp
import numpy as np

KIND = "removed-api"
SILENT = False


def broken():
    def to_host(value):
        if isinstance(value, jnp.DeviceArray):  # <- here
            return np.asarray(value)
        return value

    def export(params):
        return jax.tree.map(to_host, params)

    return export, ({"w": jnp.ones(2)},)


def fixed():
    def to_host(value):
        if isinstance(value, jax.Array):
            return np.asarray(value)
        return value

    def export(params):
        return jax.tree.map(to_host, params)

    return export, ({"w": jnp.ones(2)},)

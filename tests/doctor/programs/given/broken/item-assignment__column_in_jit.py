"""Overwriting one column of a table inside a jitted function raises a TypeError."""

import jax
import jax.numpy as jnp

SOURCE = "https://github.com/jax-ml/jax/issues/7032"
KIND = "item-assignment"
SILENT = False


def broken():
    @jax.jit
    def cap_humidity(readings):
        readings[:, 1] = jnp.minimum(readings[:, 1], 100.0)  # <- here
        return readings

    return cap_humidity, (jnp.array([[21.0, 104.0], [19.0, 60.0]]),)


def fixed():
    @jax.jit
    def cap_humidity(readings):
        return readings.at[:, 1].min(100.0)

    return cap_humidity, (jnp.array([[21.0, 104.0], [19.0, 60.0]]),)

"""A setup helper imports config from the removed jax.config module."""

import jax.numpy as jnp

KIND = "removed-api"
SILENT = False


def broken():
    def working_dtype():
        from jax.config import config  # <- here

        return jnp.float64 if config.jax_enable_x64 else jnp.float32

    def prepare(x):
        return x.astype(working_dtype())

    return prepare, (jnp.arange(3),)


def fixed():
    def working_dtype():
        from jax import config

        return jnp.float64 if config.jax_enable_x64 else jnp.float32

    def prepare(x):
        return x.astype(working_dtype())

    return prepare, (jnp.arange(3),)

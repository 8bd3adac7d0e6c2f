"""The number of bytes in a terabyte wraps round to a negative integer."""

import jax.numpy as jnp

SOURCE = "https://github.com/jax-ml/jax/issues/8604"
KIND = "precision-loss"
SILENT = True


def broken():
    def unit_sizes(levels):
        return 1000**levels  # <- here

    return unit_sizes, (jnp.arange(1, 5),)


def fixed():
    def unit_sizes(levels):
        return 1000.0**levels

    return unit_sizes, (jnp.arange(1, 5),)

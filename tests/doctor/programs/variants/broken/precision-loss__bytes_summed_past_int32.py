"""File sizes that each fit in 32 bits are summed past 2**31."""

import jax
import jax.numpy as jnp

KIND = "precision-loss"
SILENT = True


def broken():
    @jax.jit
    def gigabytes(sizes):
        total = jnp.cumsum(sizes)  # <- here
        return total / 1e9

    return gigabytes, (jnp.array([900_000_000, 800_000_000, 700_000_000]),)


def fixed():
    @jax.jit
    def gigabytes(sizes):
        total = jnp.cumsum(sizes.astype(float))
        return total / 1e9

    return gigabytes, (jnp.array([900_000_000, 800_000_000, 700_000_000]),)

"""A fori_loop fills in a table, but its result is dropped and the empty table is returned."""

import jax
import jax.numpy as jnp
from jax import lax

SOURCE = "https://github.com/jax-ml/jax/issues/1954"
KIND = "discarded-update"
SILENT = True


def broken():
    def reservoir_levels(inflow):
        def day(t, levels):
            return levels.at[t + 1].set(0.9 * levels[t] + inflow[t])

        levels = jnp.zeros(inflow.size + 1)
        lax.fori_loop(0, inflow.size, day, levels)  # <- here
        return levels

    return jax.jit(reservoir_levels), (jnp.array([3.0, 1.0, 4.0]),)


def fixed():
    def reservoir_levels(inflow):
        def day(t, levels):
            return levels.at[t + 1].set(0.9 * levels[t] + inflow[t])

        levels = jnp.zeros(inflow.size + 1)
        return lax.fori_loop(0, inflow.size, day, levels)

    return jax.jit(reservoir_levels), (jnp.array([3.0, 1.0, 4.0]),)
